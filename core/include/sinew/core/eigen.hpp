#pragma once

// The one place that includes Eigen. As a system header it raises no warning in your build, whatever the flags.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC system_header
#elif defined(_MSC_VER)
#pragma system_header
#endif

// Xlib defines both, and Eigen has names of its own for them.
#pragma push_macro("Success")
#pragma push_macro("Complex")
#undef Success
#undef Complex

#include <Eigen/Geometry>

#pragma pop_macro("Complex")
#pragma pop_macro("Success")
