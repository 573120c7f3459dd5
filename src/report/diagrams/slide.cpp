#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/diagrams/space_time.hpp"
#include "report/diagrams/writers.hpp"
#include "report/escape.hpp"

namespace dmebench::diagrams {
namespace {

constexpr double kMargin = 16;

/// Stacks drawings and text from the top down.
class Slide {
 public:
  explicit Slide(double width) : whole_{.width = width, .height = kMargin / 2} {}

  void add(const Drawing& part, double indent = 0) {
    whole_.elements +=
        fmt::format("<g transform=\"translate({} {:.0f})\">\n{}</g>\n", indent, whole_.height, part.elements);
    whole_.width = std::max(whole_.width, part.width + (2 * indent));
    whole_.height += part.height;
  }

  void add_text(std::string_view text, double size, std::string_view attributes) {
    std::vector<std::string> lines;
    for (const std::string& word : split(text, " \n")) {
      if (lines.empty() || text_width(lines.back() + word, size) > whole_.width - (3 * kMargin)) lines.push_back(word);
      else lines.back() += ' ' + word;
    }
    for (const std::string& line : lines) {
      add({fmt::format(R"(<text y="{0}" font-size="{0}" {1}>{2}</text>)", size, attributes, report::escape_html(line)),
           0, 1.45 * size},
          kMargin);
    }
  }

  std::string finish(std::string_view title) {
    whole_.elements.insert(0, "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n");
    whole_.height += kMargin / 2;
    return whole_.svg(title);
  }

 private:
  Drawing whole_;
};

}  // namespace

std::string slide_svg(const Diagram& diagram, const Timeline& timeline) {
  constexpr double kLeastWidth = 640;
  Drawing picture = draw_space_time(diagram, timeline, lay_out_columns(timeline, diagram.sites));
  picture.elements += draw_site_names(diagram.sites).elements;
  Slide slide(std::max(kLeastWidth, picture.width));
  slide.add_text(diagram.title(), 18, R"(font-weight="bold")");
  slide.add_text(diagram.summary(), 13, R"(fill="#555555")");
  slide.add_text(diagram.failure, 13, R"(fill="#c1121f")");
  slide.add(picture);
  slide.add(draw_legend(diagram, timeline));
  for (const Panel& panel : diagram.panels) {
    slide.add({.height = kMargin});
    slide.add_text(panel.title, 15, R"(font-weight="bold")");
    slide.add({panel.svg, panel.width, panel.height}, kMargin);
  }
  return slide.finish(diagram.title());
}

}  // namespace dmebench::diagrams
