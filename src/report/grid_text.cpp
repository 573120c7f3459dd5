#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "report/escape.hpp"
#include "report/grid.hpp"

namespace dmebench::report {
namespace {

constexpr std::size_t kPageWidth = 100;

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string padded(const std::string& text, std::size_t width, bool on_the_left) {
  const std::string spaces(width - std::min(width, width_of(text)), ' ');
  return on_the_left ? spaces + text : text + spaces;
}

struct Width {
  std::size_t text = 0;
  std::size_t spread = 0;
  std::size_t total = 0;
};

class Layout {
 public:
  explicit Layout(const Grid& grid) : grid_(grid), widths_(grid.headings.size()) {
    for (std::size_t column = 0; column < widths_.size(); ++column) measure(column);
    for (std::size_t column = widths_.size(); column-- > 0 && width(1) > kPageWidth;) {
      if (grid.headings[column].optional) widths_[column].total = 0;
    }
    gap_ = width(2) > kPageWidth ? 1 : 2;
  }

  [[nodiscard]] std::size_t width() const { return width(gap_); }

  [[nodiscard]] std::string heading(std::string Heading::* part) const {
    return line([&](std::size_t column) { return grid_.headings[column].*part; });
  }

  [[nodiscard]] std::string row(const std::vector<Cell>& cells) const {
    return line([&](std::size_t column) {
      const std::size_t spread = widths_[column].spread;
      return printable(cells[column].text) + (spread == 0 ? "" : ' ' + padded(cells[column].spread, spread, false));
    });
  }

 private:
  void measure(std::size_t column) {
    Width& width = widths_[column];
    for (const Block& block : grid_.blocks) {
      for (const std::vector<Cell>& cells : block.rows) {
        width.text = std::max(width.text, width_of(printable(cells[column].text)));
        width.spread = std::max(width.spread, width_of(cells[column].spread));
      }
    }
    const Heading& heading = grid_.headings[column];
    width.total = std::max(
        {width.text + (width.spread == 0 ? 0 : width.spread + 1), width_of(heading.label), width_of(heading.unit)});
  }

  [[nodiscard]] std::size_t width(std::size_t gap) const {
    std::size_t sum = 0;
    for (const Width& each : widths_) sum += each.total == 0 ? 0 : each.total + gap;
    return sum - gap;
  }

  template <class TextOf>
  [[nodiscard]] std::string line(TextOf text_of) const {
    std::string text;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
      if (widths_[column].total == 0) continue;
      text += padded(text_of(column), widths_[column].total, grid_.headings[column].numeric) + std::string(gap_, ' ');
    }
    return text.erase(text.find_last_not_of(' ') + 1) + '\n';
  }

  const Grid& grid_;
  std::vector<Width> widths_;
  std::size_t gap_ = 2;
};

std::string with_digits(double number, int digits) {
  const int whole_digits = number == 0 ? 1 : static_cast<int>(std::floor(std::log10(std::abs(number)))) + 1;
  return fmt::format("{:.{}f}", number, std::clamp(digits - whole_digits, 0, 12));
}

}  // namespace

std::string wrapped(std::string_view text) {
  std::string lines;
  for (const std::string& paragraph : split(text, "\n")) {
    std::string line = lines.empty() ? "" : "  ";
    for (const std::string& word : split(printable(paragraph), " ")) {
      if (!trim(line).empty()) {
        if (width_of(line) + 1 + width_of(word) > kPageWidth) lines += std::exchange(line, " ") + '\n';
        line += ' ';
      }
      line += word;
    }
    lines += line + '\n';
  }
  return lines;
}

std::string grid_text(Grid grid) {
  if (Layout(grid).width() > kPageWidth) {
    bool dropped = false;
    for (Block& block : grid.blocks) {
      for (std::vector<Cell>& cells : block.rows) {
        for (Cell& cell : cells) dropped = !std::exchange(cell.spread, "").empty() || dropped;
      }
    }
    if (dropped) grid.notes.emplace_back("The intervals do not fit here; every other --format has them.");
  }
  const Layout layout(grid);
  std::string text = wrapped(grid.title) + '\n' + layout.heading(&Heading::label);
  if (const std::string units = layout.heading(&Heading::unit); units != "\n") text += units;
  text += std::string(std::min(layout.width(), kPageWidth), '-') + '\n';
  for (const Block& block : grid.blocks) {
    text += wrapped(block.caption);
    for (const std::vector<Cell>& cells : block.rows) text += layout.row(cells);
    text += '\n';
  }
  for (const std::string& note : grid.notes) text += wrapped(note);
  return text;
}

std::string rounded(double number) { return with_digits(number, number == std::round(number) ? 0 : 3); }

std::string abbreviated(double number) {
  if (number >= 999.5e6) return with_digits(number / 1e9, 3) + 'G';
  if (number >= 999.5e3) return with_digits(number / 1e6, 3) + 'M';
  return number >= 9999.5 ? with_digits(number / 1e3, 3) + 'k' : rounded(number);
}

std::string plain_number(double number) {
  std::string text = with_digits(number, 9);
  if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace dmebench::report
