#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sinew::viewer {

/// A name from a file as a label.
std::string labelOf(std::string_view name, std::size_t index);
/// A section that folds, unless it is empty. Calls row(index) for each row that is scrolled into view.
void showList(const char* title, std::size_t count, bool open, const std::function<void(std::size_t)>& row);

} // namespace sinew::viewer
