# frozen_string_literal: true

# Compares a result with its recording.
module Comparison
  module_function

  def image?(value) = value.is_a?(Hash) && value.key?("argb")

  def image_difference(want, got, tolerance, outliers)
    return "image is #{got["image"].join("x")}, not #{want["image"].join("x")}" if want["image"] != got["image"]

    pairs = want["argb"].bytes.each_slice(4).zip(got["argb"].bytes.each_slice(4))
    wrong = pairs.each_index.select { |i| pairs[i].transpose.any? { |a, b| (a - b).abs > tolerance } }
    return if wrong.size <= outliers

    y, x = wrong.first.divmod(want["image"].first)
    "#{wrong.size} pixels differ; (#{x}, #{y}) is #{pairs[wrong.first][1]}, not #{pairs[wrong.first][0]}"
  end

  # Nil where got matches want, else the first difference in words.
  def difference(want, got, tolerance, outliers)
    if image?(want) && image?(got)
      image_difference(want, got, tolerance, outliers)
    elsif want.is_a?(Array) && got.is_a?(Array) && want.size == got.size
      want.zip(got).each_with_index.lazy
          .filter_map { |(a, b), i| difference(a, b, tolerance, outliers)&.then { "[#{i}] #{_1}" } }.first
    elsif want.is_a?(Hash) && got.is_a?(Hash) && want.keys.sort == got.keys.sort
      want.lazy.filter_map { |key, a| difference(a, got[key], tolerance, outliers)&.then { "#{key}: #{_1}" } }.first
    elsif want.is_a?(Numeric) && got.instance_of?(want.class)
      slack = want.is_a?(Float) ? [tolerance, 1e-5 * [want.abs, 1].max].max : tolerance
      "got #{got}, not #{want}" if (want - got).abs > slack
    elsif !want.eql?(got)
      "got #{image?(got) ? "an image" : got.inspect[0, 100]}, not #{image?(want) ? "an image" : want.inspect[0, 100]}"
    end
  end
end
