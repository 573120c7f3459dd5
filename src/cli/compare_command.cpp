#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "model/result_file.hpp"
#include "model/text.hpp"
#include "report/comparison.hpp"

namespace dmebench {
namespace {

double parse_threshold(std::string_view text) {
  const auto percent = text.ends_with('%') ? to_number(text.substr(0, text.size() - 1)) : std::nullopt;
  if (!percent || *percent < 0) throw InputError("--threshold: '{}' is not a percentage, such as 5%", text);
  return *percent / 100;
}

class CompareCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"compare", "Say which points got faster or slower; exits 1 on a regression",
            "  dmebench compare old.json new.json\n"
            "  dmebench compare old.json new.json --threshold 10% --format markdown"};
  }

  std::vector<Option> options() override {
    return {
        {"files", "OLD NEW", "Two result files", &files_},
        {"--threshold", "PERCENT", "The least change that counts (5%)", &threshold_},
        {"--format", "FORMAT", "table, csv, markdown or latex (table)", &format_},
    };
  }

  Exit run() override {
    if (files_.size() != 2) throw InputError("name two result files: the old one, then the new one");
    const Format format = parse_format(format_.value_or("table"));
    if (format == Format::json) throw InputError("--format: a comparison has no JSON form; use csv");
    const double threshold = parse_threshold(threshold_.value_or("5%"));
    const std::array results{read_launches(files_[0]), read_launches(files_[1])};
    const std::array sections{summarise(results[0]), summarise(results[1])};
    const Comparison comparison = compare(sections[0], sections[1], threshold);
    fmt::print("{}", format_comparison(comparison, format));
    const bool regressed = std::ranges::any_of(comparison.sections, [](const SectionChanges& section) {
      return std::ranges::any_of(section.changes, &Change::regression);
    });
    return regressed ? Exit::property_failed : Exit::fine;
  }

 private:
  std::vector<std::string> files_;
  OptionText threshold_;
  OptionText format_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace dmebench
