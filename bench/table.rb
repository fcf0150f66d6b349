# frozen_string_literal: true

# Prints rows as a Markdown table.
module Table
  def self.print(title, rows)
    return if rows.empty?

    lines = [rows.first.keys, *rows.map(&:values)].map { |cells| cells.map(&:to_s) }
    widths = lines.transpose.map { |column| column.map(&:size).max }
    lines.insert(1, widths.map { "-" * _1 })
    lines.map! { |cells| cells.zip(widths).map { |cell, width| cell.ljust(width) }.join(" | ") }
    puts "", title, "", *lines.map { "| #{_1} |" }
  end

  # Three significant digits.
  def self.figure(number) = format("%.#{(2 - Math.log10(number).floor).clamp(0, 3)}f", number)
end
