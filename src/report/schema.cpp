#include "report/schema.hpp"

#include <algorithm>
#include <stdexcept>

namespace dmebench::report {

const Column* Schema::find(std::string_view figure) const {
  const auto found = std::ranges::find(columns, figure, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

const Column& Schema::column(std::string_view figure) const {
  if (const Column* found = find(figure)) return *found;
  throw std::logic_error("no column is named " + std::string(figure));
}

}  // namespace dmebench::report
