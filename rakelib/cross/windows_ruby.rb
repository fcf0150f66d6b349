# frozen_string_literal: true

require "etc"
require "json"
require "tmpdir"
require_relative "cache"
require_relative "debian"
require_relative "imports"
require_relative "mingw"
require_relative "rust"

module Cross
  # A Ruby for x64-mingw-ucrt, as RubyInstaller's is, compiled from the source that Debian keeps.
  class WindowsRuby
    include Rake::FileUtilsExt

    # The package and the release that has each. Debian has no source of 3.2 or 4.0.
    SOURCES = { "3.1" => %w[ruby3.1 bookworm], "3.3" => %w[ruby3.3 trixie],
                "3.4" => %w[ruby3.4=3.4.5-1~exp1 experimental] }.freeze
    # Extensions that no spec needs are left out, since each adds minutes or needs another library.
    CONFIGURATION = %W[
      --quiet --build=x86_64-linux-gnu --host=#{MinGW::HOST} --enable-shared --enable-load-relative --without-gmp
      --disable-install-doc --disable-jit-support --disable-yjit --disable-rjit
      --with-out-ext=bigdecimal,fiddle,nkf,openssl,pty,readline,socket,syslog,win32,win32ole
      LIBS=-l:libwinpthread.a optflags=-O1 debugflags= warnflags=-w
    ].freeze
    # Ruby finds the C runtime's table of files by reading the machine code of `_isatty`. In Wine's, the table's
    # address is in the first `lea rcx`.
    WINE_FILE_TABLE = <<~'C'
      if (p && get_proc_address("ntdll.dll", "wine_get_version", NULL)) {
          while (memcmp(p, "\x48\x8d\x0d", 3) != 0) p++;
          goto found;
      }
    C

    attr_reader :version

    def initialize(version)
      @version = version
      abort "Ruby #{version} is not one of #{SOURCES.keys.join(", ")}" unless SOURCES.key?(version)
    end

    def prefix = Cache.folder("windows-ruby-#{version}") { build(_1) }

    def program = "#{prefix}/bin/ruby.exe"

    # What cargo needs to build an extension for this Ruby. rb-sys takes RBCONFIG_* in place of asking `ruby`.
    def cargo_environment
      settings = rbconfig.merge("CROSS_COMPILING" => "yes").transform_keys { "RBCONFIG_#{_1}" }
      clang = ["--target=#{MinGW::HOST}", "-isystem", MinGW.headers]
      Rust.environment(Rust::WINDOWS, clang:, tools: MinGW.bin).merge(settings, "RUBY" => program)
    end

    def compile_extension(into:, **options)
      CargoBuild.build(cargo_environment, into:, target: Rust::WINDOWS, target_dir: Rust.target_dir, **options)
      Imports.check(into, objdump: MinGW.tool("objdump"))
    end

    private

    def rbconfig
      file = Dir["#{prefix}/lib/ruby/*/x64-mingw-ucrt/rbconfig.rb"].first
      command = [base_ruby, "--disable-gems", "-rjson", "-r", file, "-e", "puts RbConfig::CONFIG.to_json"]
      JSON.parse(IO.popen(command, &:read))
    end

    def build(prefix)
      Dir.mktmpdir do |source|
        package, release = SOURCES.fetch(version)
        Debian.unpack_source(package, release:, into: source)
        leave_out_gems_and_tests(source)
        teach_about_wine("#{source}/win32/win32.c")
        variables = { "PATH" => "#{MinGW.bin}:#{ENV.fetch("PATH")}", "MAKEFLAGS" => "-s -j#{Etc.nprocessors}" }
        sh variables, "./configure", *CONFIGURATION, "--prefix=#{prefix}", "--with-baseruby=#{base_ruby}",
           "CPPFLAGS=-I#{MinGW.libraries}", "LDFLAGS=-L#{MinGW.libraries}", chdir: source
        sh variables, "make", chdir: source
        sh variables, "make", "install", chdir: source
      end
    end

    # `make install` would download the bundled gems.
    def leave_out_gems_and_tests(source)
      rm_rf Dir["#{source}/{ext/-test-,spec/ruby/optional/capi,.bundle/gems/*,gems/*.gem}"], verbose: false
      File.write("#{source}/gems/bundled_gems", "")
    end

    def teach_about_wine(file)
      source = File.binread(file)
      search = source.index(/ +if \(p\) \{\s+for \(pend \+= 10;/) or abort "#{file} has changed"
      File.binwrite(file, source.insert(search, WINE_FILE_TABLE))
    end

    # The build runs scripts that need a Ruby of the same version. Debian's would install into the system's gem folder.
    def base_ruby = "#{Cache.folder("ruby-#{version}") { Cache.install_conda(_1, "ruby=#{version}") }}/bin/ruby"
  end
end
