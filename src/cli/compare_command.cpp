#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "report/comparison.hpp"
#include "results/result_file.hpp"

namespace dmebench::cli {
namespace {

struct Summarised {
  explicit Summarised(const std::string& file)
      : results(read_launches(file)), sections(report::summarise(results, all_schemas())) {}

  std::vector<ResultSet> results;
  std::vector<report::Section> sections;
};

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
    const report::Format format = report::parse_format(format_.value_or("table"));
    if (format == report::Format::json) throw InputError("--format: a comparison has no JSON form; use csv");
    const double threshold = parse_percentage(threshold_.value_or("5%"), "--threshold");
    std::future<Summarised> reading_new = std::async([&] { return Summarised(files_[1]); });
    const Summarised old(files_[0]);
    const Summarised fresh = reading_new.get();
    const report::Comparison comparison = report::compare(old.sections, fresh.sections, threshold);
    fmt::print("{}", report::format_comparison(comparison, format));
    const bool regressed = std::ranges::any_of(comparison.sections, [](const report::SectionChanges& section) {
      return std::ranges::any_of(section.changes, &report::Change::regression);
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

}  // namespace dmebench::cli
