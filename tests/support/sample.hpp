#pragma once

namespace dmebench::test {

/// Divides the size of a large test, since sanitized code runs about fifty times slower.
#ifdef DMEBENCH_SANITIZED
inline constexpr int kThinning = 50;
#else
inline constexpr int kThinning = 1;
#endif

}  // namespace dmebench::test
