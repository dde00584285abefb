#pragma once

#include <functional>
#include <string_view>

namespace sinew::test {

/// Runs `body` with the plain kernels, and then with each SIMD target that this CPU has, narrowest first.
/// It is given simdTarget()'s name, which also labels any failure.
void onEverySimdTarget(const std::function<void(std::string_view)>& body);

} // namespace sinew::test
