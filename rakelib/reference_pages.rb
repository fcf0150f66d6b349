# frozen_string_literal: true

# The reference pages, which are made from the commented signatures in sig/.
module Reference
  ROOT = File.expand_path("..", __dir__)
  HEADING = /((?:^ *#.*\n)+) *(?:class|module|interface) [:_]*(\S+)\n/

  class << self
    # Each page's path and text.
    def pages
      sources = Dir["#{ROOT}/sig/*.rbs"].to_h { [File.basename(_1, ".rbs"), File.read(_1, encoding: "UTF-8")] }
      sources = sources.except("constants", "dxruby")
      pages = sources.to_h { |name, source| ["#{name}.md", page(source)] }.merge("README.md" => index(sources))
      pages.transform_keys { "#{ROOT}/docs/reference/#{_1}" }
    end

    private

    def prose(comment) = comment.gsub(/^ *# ?/, "")

    # The first commented class or module gives the page its title, and each later one a section.
    def page(source)
      sections = source.split(HEADING).drop(1).each_slice(3).map do |comment, name, body|
        ["# #{name}\n", prose(comment), *groups(body)].join("\n")
      end
      sections.join("\n#")
    end

    def groups(body)
      body.scan(/((?:^ *#.*\n)*)((?:^ *(?:def|alias) .*\n)+)/).map do |comment, methods|
        "```rbs\n#{methods.gsub(/^ *(def )?/, "").sub("initialize:", "self.new:")}```\n#{prose(comment)}"
      end
    end

    def index(sources) = <<~TEXT
      # Reference

      #{sources.map { |name, source| "- [#{source[HEADING, 2]}](#{name}.md)" }.join("\n")}

      Signatures are in RBS: `self.` marks a class method, `?` before a type an argument that may be left out, and `?` after
      it one that may be nil. A `picture` is an Image or a RenderTarget, a `color` is `[red, green, blue]` or
      `[alpha, red, green, blue]`, and `options` is a Hash. Failures raise `DXRubyError`. DXRuby's camelCase names, such as
      `drawFont`, work too. The constants are listed in [constants.rbs](../../sig/constants.rbs).

      `rake reference` makes these pages from `sig/`.
    TEXT
  end
end
