# frozen_string_literal: true

require "did_you_mean/spell_checker"

module DXRubyRS
  module Advice
    # One method for each mistake. It gives the words, or nil if a closer look shows that there is none.
    module Messages
      BLENDS = %w[alpha none add add2 sub sub2 multiply screen].freeze
      # What other libraries call things, where the spelling is no guide.
      SYNONYMS = {
        "rotate" => "angle", "rotation" => "angle", "rot" => "angle", "opacity" => "alpha", "depth" => "z",
        "z_index" => "z", "color" => "tint", "colour" => "tint", "bold" => "weight", "outline" => "edge",
        "additive" => "add", "subtract" => "sub", "normal" => "alpha", "mode" => "blend"
      }.freeze
      FONT_OPTIONS = %w[weight italic auto_fitting].freeze
      DECORATION = /\A(edge|shadow|aa\z)/
      # The bundled fonts stand in for these. Their Japanese names are escaped for the sake of `ruby -Ks`.
      WINDOWS_FONT = /\AMS ?(P|UI )?(Gothic|Mincho|\u30B4\u30B7\u30C3\u30AF|\u660E\u671D)\z/i

      class << self
        def unknown_options(method, options, known)
          ignored = options.filter_map { |key, value| key if value && !(key.is_a?(Symbol) && known.include?(key.name)) }
          ignored.map { "#{method} ignores the option #{shown(_1)}; #{option_fix(_1, known)}" }.join(" Also, ")
                 .then { _1 unless _1.empty? }
        end

        def unknown_blend(blend)
          guess = nearest(text_of(blend), BLENDS)
          fix = guess ? "did you mean :#{guess}?" : "the blends are :#{BLENDS.join(", :")}."
          "the blend #{shown(blend)} is unknown, and draws as :alpha; #{fix}"
        end

        def out_of_range(name, number)
          "#{name} runs from 0 to 255, so #{number} wraps around to #{number % 256}; use clamp(0, 255)."
        end

        def fraction(name, number)
          "#{name} runs from 0 to 255, not from 0 to 1; did you mean #{(number * 255).round} for #{number}?"
        end

        def fractional_color(color)
          return unless color.all? { _1.is_a?(Numeric) && _1.real? }
          return scaled_color(color) if color.last(3).all? { _1 <= 1 } && color.last(3).any?(&:positive?)

          fraction("a colour's alpha", color.first) if color.size == 4 && color.first <= 1
        end

        def empty_tiles((width, height), (columns, rows))
          "cutting a #{width}x#{height} image into #{columns} columns and #{rows} rows makes tiles of no size; " \
            "give the numbers of tiles across and down, not their size in pixels."
        end

        def unknown_font(name, families)
          return if name.unicode_normalize(:nfkc).match?(WINDOWS_FONT)

          "there is no font named #{name.inspect}, so the default font is used; #{font_fix(name, families)}"
        end

        def unknown_technique(name, techniques)
          named = techniques.reject(&:empty?)
          fix = suggestion(name, named) || (named.empty? ? "leave the name out." : "it has #{named.join(", ")}.")
          "the shader has no technique #{name.inspect}; #{fix}"
        end

        def unknown_parameters(names, source)
          words = source.scan(/[A-Za-z_]\w*/).uniq
          names.map do |name|
            fix = suggestion(name, words - [name]) || "declare it as a global variable."
            "the shader's source has no parameter #{name.inspect} of that type, so setting it does nothing; #{fix}"
          end.join(" Also, ")
        end

        def no_loop = "nothing was shown, since no frame ran; draw inside Window.loop do ... end."

        private

        def scaled_color(color)
          meant = color.map { _1.between?(0, 1) ? (_1 * 255).round : _1 }
          "colours run from 0 to 255, not from 0 to 1; did you mean #{meant} for #{color}?"
        end

        def font_fix(name, families)
          return "pass the file to Font.install, and use the name that it returns." if name.match?(/\.(tt[fc]|otf)\z/i)

          suggestion(name, families.uniq) || "install it, or load its file with Font.install."
        end

        def option_fix(key, known)
          name = text_of(key)
          return "write it as a Symbol, #{name}:." if known.include?(name)
          return "did you mean scale_x: and scale_y:?" if name == "scale" && known.include?("scale_x")
          return "Font.new takes it." if FONT_OPTIONS.include?(name)
          return "draw_font_ex takes it." if for_draw_font_ex?(name, known)

          guess = nearest(name, known)
          guess ? "did you mean #{guess}:?" : "it takes #{known.join(", ")}."
        end

        def for_draw_font_ex?(name, known)
          known.include?("color") && !known.include?("blend") && !known.include?("edge") &&
            (name == "blend" || name.match?(DECORATION))
        end

        def suggestion(name, known) = nearest(name, known)&.then { "did you mean #{_1.inspect}?" }

        def nearest(name, known)
          known.find { _1.casecmp?(name) } || DidYouMean::SpellChecker.new(dictionary: known).correct(name).first ||
            (known & [SYNONYMS[name]]).first
        end

        # These two ask nothing of an object of the program's own.
        def text_of(value) = (value in Symbol | String) ? Strings.utf8(value.to_s)[0, 100] : ""

        def shown(value)
          case value
          when Symbol then text_of(value).to_sym.inspect
          when String then text_of(value).inspect
          when Integer, Float, true, false, nil then value.inspect
          else "of class #{Kernel.instance_method(:class).bind_call(value)}"
          end
        end
      end
    end
  end
end
