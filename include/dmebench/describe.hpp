// Turns plain aggregates into text by field name, for traces, counterexamples and stall reports.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dmebench/codec.hpp"

namespace dmebench {

struct Field {
  std::string name;
  std::string value;
};

namespace detail {

// C++20 has no reflection, and Boost.PFR gives names only from 1.84. The compiler does spell a template's
// argument in __PRETTY_FUNCTION__, and the name is the last identifier there.
template <auto kValue>
constexpr const char* spelling_of_value() {
  return __PRETTY_FUNCTION__;
}
template <class T>
constexpr const char* spelling_of_type() {
  return __PRETTY_FUNCTION__;
}

inline std::string last_identifier(std::string_view spelling) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  const std::string_view head = spelling.substr(0, spelling.find_last_of(kLetters) + 1);
  return std::string(head.substr(head.find_last_not_of(kLetters) + 1));
}

/// Gives the fields of a T constant addresses without ever constructing one.
template <class T>
union Unbuilt {  // NOLINT(cppcoreguidelines-special-member-functions)
  constexpr Unbuilt() : nothing() {}
  constexpr ~Unbuilt() {}  // NOLINT(modernize-use-equals-default): the default is deleted
  char nothing;
  T value;
};
template <class T>
inline constexpr Unbuilt<T> kUnbuilt;

template <class T>
struct Address {
  const T* pointer;
};

template <class T, std::size_t kIndex>
std::string field_name() {
  using Type = boost::pfr::tuple_element_t<kIndex, T>;
  return last_identifier(spelling_of_value<Address<Type>{&boost::pfr::get<kIndex>(kUnbuilt<T>.value)}>());
}

template <class Enum>
std::string enumerator_name(Enum value) {
  constexpr std::size_t kNamed = 16;
  const auto index = static_cast<std::size_t>(value);
  if constexpr (!std::is_convertible_v<Enum, int>) {
    const auto spellings = []<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return std::array{spelling_of_value<static_cast<Enum>(kIndex)>()...};
    }(std::make_index_sequence<kNamed>());
    if (index < kNamed) return last_identifier(spellings.at(index));
  }
  return std::to_string(index);
}

}  // namespace detail

/// The type's own name, without its scope.
template <class T>
std::string type_name() {
  return detail::last_identifier(detail::spelling_of_type<T>());
}

template <class T>
std::string describe(const T& value);

template <class T>
std::vector<Field> describe_fields(const T& value) {
  if constexpr (!detail::has_fields<T>()) {
    return {};
  } else {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return std::vector<Field>{Field{detail::field_name<T, kIndex>(), describe(boost::pfr::get<kIndex>(value))}...};
    }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
  }
}

/// "a=1 b=[2,3]"
inline std::string join_fields(const std::vector<Field>& fields) {
  std::string text;
  for (const Field& field : fields) text += (text.empty() ? "" : " ") + field.name + '=' + field.value;
  return text;
}

template <class T>
std::string describe(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_enum_v<T>) {
    return detail::enumerator_name(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_same_v<T, Duration>) {
    return std::to_string(value.count()) + "ns";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (requires { value.text(); }) {
    return value.text();
  } else if constexpr (std::is_same_v<T, Stamp>) {
    return describe(std::pair{value.time, value.site});
  } else if constexpr (std::is_same_v<T, SiteSet>) {
    return describe(value.members());
  } else if constexpr (detail::Optional<T>) {
    return value ? describe(*value) : "none";
  } else if constexpr (detail::Pair<T>) {
    return '(' + describe(value.first) + ',' + describe(value.second) + ')';
  } else if constexpr (std::ranges::range<T>) {
    std::string text;
    for (const typename T::value_type& element : value) text += (text.empty() ? "" : ",") + describe(element);
    return '[' + text + ']';
  } else {
    return '{' + join_fields(describe_fields(value)) + '}';
  }
}

}  // namespace dmebench
