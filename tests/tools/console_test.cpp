#include "app/console.hpp"

#include <gtest/gtest.h>

namespace sinew::test {
namespace {

TEST(Printable, KeepsCharactersOfEveryLength) {
    const std::string_view text = "a \xC2\xA0\xC3\xA9 \xE9\xBE\x8D \xF0\x9F\x90\x89 \xF4\x8F\xBF\xBF";
    EXPECT_EQ(app::printable(text), text);
    EXPECT_EQ(app::printable({}), "");
}

TEST(Printable, EscapesControlCharacters) {
    EXPECT_EQ(app::printable({"\0\x1F \x7E\x7F\xC2\x9F", 7}), R"(\x00\x1f ~\x7f\xc2\x9f)");
}

// RFC 3629, section 3, forbids the first three. A lax terminal would read the first as an escape.
TEST(Printable, EscapesEachByteThatIsNotUtf8) {
    EXPECT_EQ(app::printable("\xE0\x80\x9B[2J"), R"(\xe0\x80\x9b[2J)") << "overlong";
    EXPECT_EQ(app::printable("\xED\xA0\x80"), R"(\xed\xa0\x80)") << "a surrogate";
    EXPECT_EQ(app::printable("\xF4\x90\x80\x80"), R"(\xf4\x90\x80\x80)") << "above U+10FFFF";
    EXPECT_EQ(app::printable("\xE9\xC3\xA9\xE9\xBE"), "\\xe9\xC3\xA9\\xe9\\xbe") << "cut short";
}

} // namespace
} // namespace sinew::test
