#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "os/output_file.hpp"
#include "report/page.hpp"
#include "report/tables.hpp"
#include "results/result_file.hpp"

namespace dmebench::cli {
namespace {

namespace fs = std::filesystem;

fs::path plot_folder_of(const fs::path& page) { return fs::path(page).replace_extension() += "-plots"; }

class ReportCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"report", "Merge result files into tables, or into a page with plots",
            "  dmebench report lan.json\n"
            "  dmebench report nodes-*.json --out report.html\n"
            "  dmebench report lan.json --format latex > table.tex"};
  }

  std::vector<Option> options() override {
    return {
        {"files", "FILE", "Result files, from --out of mutex or deadlock", &files_},
        {"--format", "FORMAT", "table, csv, markdown, latex or json (table)", &format_},
        {"--in-message-times", "", "Show delays as multiples of the time of one bare message", &in_message_times_},
        {"--out", "NAME.html", "Also write a page, and its plots and their data in NAME-plots/", &out_},
        {"--overwrite", "", "Replace the page and its plots if they exist", &overwrite_},
    };
  }

  Exit run() override {
    const report::TableOptions table{report::parse_format(format_.value_or("table")), in_message_times_};
    if (files_.empty()) throw InputError("name at least one result file");
    if (out_) check_page_path(*out_);
    std::vector<ResultSet> results;
    for (const std::string& file : files_) std::ranges::move(read_launches(file), std::back_inserter(results));
    const std::vector<report::Section> sections = report::summarise(results, all_schemas());

    fmt::print("{}",
               table.format == report::Format::json ? result_json(results) : report::format_sections(sections, table));
    std::fflush(stdout);
    if (sections.empty()) fmt::print(stderr, "dmebench: no repetition has finished yet\n");
    if (out_) write_page(sections, *out_);
    return Exit::fine;
  }

 private:
  void check_page_path(const fs::path& page) const {
    if (lower_case(page.extension().string()) != ".html") {
      throw InputError("--out: '{}' does not end in .html; tables go to standard output", page.string());
    }
    os::check_output_path(page, overwrite_);
    const fs::path folder = plot_folder_of(page);
    if (!fs::exists(folder)) return;
    if (!fs::is_directory(folder)) throw InputError("{} is in the way of the folder for plots", folder.string());
    if (!overwrite_) throw InputError("{} exists; pass --overwrite to replace its plots", folder.string());
  }

  void write_page(std::span<const report::Section> sections, const fs::path& path) const {
    try {
      const report::Page page = report::make_page(sections, plot_folder_of(path), in_message_times_);
      os::write_output_file(path, page.html, overwrite_);
      if (!page.warning.empty()) fmt::print(stderr, "dmebench: {}\n", page.warning);
      fmt::print(stderr, "dmebench: the report is {}\n", path.string());
    } catch (const fs::filesystem_error& error) {
      throw InputError("cannot write {}: {}", error.path1().string(), error.code().message());
    }
  }

  std::vector<std::string> files_;
  OptionText format_;
  bool in_message_times_ = false;
  OptionText out_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace dmebench::cli
