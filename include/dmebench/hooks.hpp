// Optional hooks are found by name alone, so that one with a wrong signature fails to compile and is not passed over.
#pragma once

#include <type_traits>

namespace dmebench::detail {

template <class First, class Second>
struct Both : First, Second {};

template <class Pointer>
concept PointsToData = std::is_member_object_pointer_v<Pointer> ||
                       (std::is_pointer_v<Pointer> && std::is_object_v<std::remove_pointer_t<Pointer>>);

}  // namespace dmebench::detail

/// Defines the concept that a type has a member function called `hook`. A template or an overload has no address, but
/// it does make its name ambiguous beside another base's.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define DMEBENCH_DEFINES_HOOK(Concept, hook)                                                                \
  struct Concept##Decoy {                                                                                   \
    int hook;                                                                                               \
  };                                                                                                        \
  template <class T>                                                                                        \
  concept Concept =                                                                                         \
      (requires { &T::hook; } || (!std::is_final_v<T> && !requires { &Both<T, Concept##Decoy>::hook; })) && \
      !requires { typename T::hook; } && !requires { requires PointsToData<decltype(&T::hook)>; }
// NOLINTEND(bugprone-macro-parentheses)
