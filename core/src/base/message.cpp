#include <core/base/message.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>

namespace sinew::detail {
namespace {

template <typename Number>
void appendShortest(std::string& text, Number number) {
    using Limits = std::numeric_limits<Number>;
    if (std::isnan(number)) { // each C library spells it otherwise
        text += "nan";
        return;
    }
    std::array<char, 40> digits{};
    for (int count = Limits::digits10; count <= Limits::max_digits10; ++count) {
        std::snprintf(digits.data(), digits.size(), "%.*g", count, static_cast<double>(number));
        if (static_cast<Number>(std::strtod(digits.data(), nullptr)) == number) {
            break;
        }
    }
    // Whatever stands between the digits and is no exponent is the locale's decimal point.
    const std::string_view printed = digits.data();
    constexpr std::string_view plain = "0123456789+-einf";
    const std::size_t point = printed.find_first_not_of(plain);
    text += printed.substr(0, point);
    if (point != std::string_view::npos) {
        text.append(".").append(printed.substr(printed.find_first_of(plain, point)));
    }
}

} // namespace

void appendNumber(std::string& text, float number) {
    appendShortest(text, number);
}

void appendNumber(std::string& text, double number) {
    appendShortest(text, number);
}

} // namespace sinew::detail
