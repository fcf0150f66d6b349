# frozen_string_literal: true

# Puts the gem under rbs/test. `rake spec:typed` loads this into every Ruby that the specs start.
#
# rbs/test/setup would miss the classes that the extension defines, and would raise into code that may rescue.
# So this installs the hooks whenever a class body of lib/ ends, and appends each mismatch to TYPE_CHECK_LOG.
# Tag an example `:untyped` if it breaks a signature on purpose, sees the hooks, or starts dozens of processes.
require "rbs"
require "rbs/test"

# The hooks and their log.
module TypeChecks
  ROOT = File.expand_path("..", __dir__)
  # In each process. A checked call takes a thousand times as long, and some specs make millions.
  CALLS_PER_METHOD = 1000

  # The hooks are named through this in place of Ruby's SecureRandom, whose numbers belong to a recording.
  module Names
    def self.hex(_) = (@last = @last.to_i + 1).to_s

    RBS::Test.const_set(:SecureRandom, self)
  end

  # Replaces the raising in RBS's own checker.
  module Logging
    def call(receiver, trace)
      count_call(trace.method_name)
      # The specs pass wrong arguments on purpose, to see them refused.
      super unless trace.method_call.exception?
    rescue RBS::Test::Tester::TypeError => e
      File.write(ENV.fetch("TYPE_CHECK_LOG"), "#{e.message.b[0, 400].tr("\n", " ")}\n", mode: "ab")
    end

    def count_call(name)
      @calls ||= Hash.new(0)
      return unless (@calls[name] += 1) == CALLS_PER_METHOD

      hook = self_class.instance_method(name).original_name.to_s
      self_class.alias_method(name, hook.sub("__with__", "__without__")) if hook.include?("__with__")
    end

    RBS::Test::Tester::MethodCallTester.prepend(self)
  end

  class << self
    def install
      own_names.filter_map { loaded(_1) }.each do |owner|
        next if method_counts[owner] == method_count(owner)

        # Sampling would take a recording's random numbers too.
        tester.install!(owner, sample_size: nil, unchecked_classes: [])
        method_counts[owner] = method_count(owner)
      end
    end

    private

    # As they were after the last install, which is slow.
    def method_counts = @method_counts ||= Hash.new(0)

    def method_count(owner)
      [owner, owner.singleton_class].sum { _1.instance_methods(false).size + _1.private_instance_methods(false).size }
    end

    def tester
      @tester ||= begin
        loader = RBS::EnvironmentLoader.new.tap { _1.add(path: Pathname("#{ROOT}/sig")) }
        RBS::Test::Tester.new(env: RBS::Environment.from_loader(loader).resolve_type_names)
      end
    end

    def own_names
      @own_names ||= tester.env.class_decls.select do |_, entry|
        entry.decls.all? { _1.decl.location.buffer.name.to_s.start_with?(ROOT) }
      end.keys
    end

    # Step by step, which reaches private constants too.
    def loaded(name)
      [*name.namespace.path, name.name].reduce(Object) do |outer, part|
        outer.const_get(part, false) if outer&.const_defined?(part, false) && !outer.autoload?(part)
      end
    end
  end

  TracePoint.trace(:end) { install if _1.path.start_with?("#{ROOT}/lib/") }
end
