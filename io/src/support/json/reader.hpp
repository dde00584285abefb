#pragma once

#include "support/failure.hpp"
#include "support/warning_log.hpp"

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::io {

class Json;

/// What to do with a key that one object has twice. The last counts.
enum class RepeatedKeys : std::uint8_t { Refuse, Warn };

/// A parsed file as one flat array, which is quicker to build than nlohmann's own tree and knows each value's parent.
class JsonTree {
public:
    enum class Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

    /// A run of `text_` or of `values_`.
    struct Range {
        std::uint32_t first = 0;
        std::uint32_t size = 0;
    };

    struct Value {
        double number = 0.0;
        Range key;
        Range content; ///< A number has its text here if it is part of some `extras` or `payload`.
        std::uint32_t parent = 0;
        Kind kind = Kind::Null;
    };

    /// Takes any encoding that decodeText() does. `file` and `log` must outlive the tree.
    JsonTree(std::string_view file, std::span<const std::byte> bytes, const Limits& limits, WarningLog& log,
             RepeatedKeys repeated = RepeatedKeys::Refuse);
    JsonTree(const JsonTree&) = delete;
    JsonTree& operator=(const JsonTree&) = delete;

    [[nodiscard]] Json root() const;

    /// Warns of the members that nothing has asked for, and of the items marked as unused: once for each kind of place.
    /// The extensions in `reported` have had their warning.
    void warnOfUnread(const std::set<std::string>& reported) const;

private:
    friend class Json;
    class Builder;

    /// Objects with more members are sorted, so that a huge one that is consulted often cannot stall the load.
    static constexpr std::size_t mostUnsorted = 16;

    struct Marks {
        bool asked : 1 = false;
        bool handled : 1 = false;
        bool unused : 1 = false;
        bool warned : 1 = false;
    };

    [[nodiscard]] std::string_view textOf(Range range) const { return {text_.data() + range.first, range.size}; }

    std::string_view file_;
    WarningLog& log_;
    std::vector<Value> values_; ///< Siblings lie together, and the root is last.
    std::string text_;
    mutable std::vector<Marks> marks_; ///< For each value.
};

/// A place in a JsonTree, where there may be no value; null counts as none. Asking for the wrong type, or for a
/// missing value without a fallback, throws a Failure that names the file and the path.
class Json {
public:
    explicit operator bool() const { return kind() != JsonTree::Kind::Null; }
    /// Whether it is the same place.
    bool operator==(const Json& other) const = default;
    [[nodiscard]] bool isObject() const { return kind() == JsonTree::Kind::Object; }
    [[nodiscard]] bool isArray() const { return kind() == JsonTree::Kind::Array; }
    [[nodiscard]] bool isString() const { return kind() == JsonTree::Kind::String; }

    /// A member of an object. If it is missing, `key` must outlive the result.
    [[nodiscard]] Json operator[](std::string_view key) const;
    [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

    /// The length of an array; 0 if it is missing.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Json at(std::size_t index) const;
    /// The values of an object; none if it is missing.
    [[nodiscard]] std::vector<Json> members() const;

    /// What a member of an object is called.
    [[nodiscard]] std::string_view key() const { return tree_->textOf(value().key); }

    class Iterator;
    [[nodiscard]] Iterator begin() const;
    [[nodiscard]] Iterator end() const;

    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::string_view text(std::string_view fallback) const { return *this ? text() : fallback; }
    [[nodiscard]] bool flag() const; ///< False if it is missing.
    [[nodiscard]] float number() const;
    [[nodiscard]] float number(float fallback) const { return *this ? number() : fallback; }
    /// A whole number that fits 32 bits without a sign, so that the product of two cannot overflow.
    [[nodiscard]] std::uint64_t natural() const;
    [[nodiscard]] std::uint64_t natural(std::uint64_t fallback) const { return *this ? natural() : fallback; }
    /// The same number, for a count or an offset in memory. Where a size_t has 32 bits, sums and products can overflow.
    [[nodiscard]] std::size_t extent() const { return static_cast<std::size_t>(natural()); }
    [[nodiscard]] std::size_t extent(std::size_t fallback) const { return *this ? extent() : fallback; }
    /// A position in the array `list`.
    [[nodiscard]] std::uint32_t indexIn(const Json& list) const;
    /// The item of `list` that this index names.
    [[nodiscard]] Json itemOf(const Json& list) const;
    /// The position of this string among `words`.
    [[nodiscard]] std::size_t oneOf(std::initializer_list<std::string_view> words) const;
    /// Fills `out` from an array of just that length, or leaves it alone if the array is missing.
    void numbers(std::span<float> out) const;

    /// Some `extras` or a `payload` as JSON text, which marks them as handled; empty if they are missing. The member
    /// `without` is skipped, and if there is no other the text is empty too.
    [[nodiscard]] std::string toText(std::optional<std::string_view> without = {}) const;

    /// Such as `meshes[0].primitives[2].mode`.
    [[nodiscard]] std::string path() const;
    /// The file and the path.
    [[nodiscard]] std::string place() const;

    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
        refuse(ErrorCode::InvalidAsset, fmt::format(format, std::forward<Args>(args)...));
    }
    [[noreturn]] void refuse(ErrorCode code, std::string_view cause) const;

    /// Only the first warning about a place is given, however often it is used.
    template <typename... Args>
    void warn(fmt::format_string<Args...> format, Args&&... args) const {
        if (!tree_->marks_[index_].warned) {
            tree_->marks_[index_].warned = true;
            tree_->log_.warn("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
        }
    }

    /// Keeps JsonTree::warnOfUnread() quiet about all of this value: it is dealt with, or means nothing.
    void markHandled() const;
    /// Has JsonTree::warnOfUnread() name this item of an array as a whole.
    void markUnused() const { tree_->marks_[index_].unused = true; }
    /// Does so for each item of this array that itemOf() has not given.
    void markUnreferencedItems() const;

private:
    friend class JsonTree;

    Json(const JsonTree& tree, std::size_t index, std::string_view missingKey = {})
        : tree_(&tree), index_(index), missingKey_(missingKey) {}

    [[nodiscard]] const JsonTree::Value& value() const { return tree_->values_[index_]; }
    [[nodiscard]] JsonTree::Kind kind() const { return missingKey_.empty() ? value().kind : JsonTree::Kind::Null; }
    const JsonTree::Value& expect(JsonTree::Kind wanted) const;

    const JsonTree* tree_;
    std::size_t index_;           ///< Of the value, or of the object that lacks it.
    std::string_view missingKey_; ///< Empty if the value is there.
};

class Json::Iterator {
public:
    Iterator(const Json& array, std::size_t index) : array_(array), index_(index) {}

    Json operator*() const { return array_.at(index_); }
    void operator++() { ++index_; }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

private:
    Json array_;
    std::size_t index_;
};

inline Json::Iterator Json::begin() const {
    return {*this, 0};
}

inline Json::Iterator Json::end() const {
    return {*this, size()};
}

} // namespace sinew::io
