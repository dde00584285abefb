// The only file that includes nlohmann/json, which is slow to compile.
#include "support/json/reader.hpp"
#include "support/json/syntax.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

/// As "0,75" does.
bool endsInDecimalComma(std::string_view text) {
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const std::size_t comma = text.find_last_not_of("0123456789");
    return comma != std::string_view::npos && comma > 0 && comma + 1 < text.size() && text[comma] == ',' &&
           isDigit(text[comma - 1]);
}

} // namespace

/// Takes the events of nlohmann's parser, which keeps its own stack on the heap.
class JsonTree::Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
    Builder(JsonTree& tree, const Limits& limits) : tree_(tree), limits_(limits) {}

    /// False after a syntax error, which error() then describes.
    bool parse(std::string_view text) {
        if (text.size() > UINT32_MAX) {
            fail(ErrorCode::Unsupported, "{}: more than 4 GiB of JSON", tree_.file_);
        }
        tree_.values_.clear();
        tree_.text_.clear();
        pending_.clear();
        open_.clear();
        repeats_.clear();
        key_ = {};
        extrasDepth_ = 0;
        source_ = text;
        if (!nlohmann::json::sax_parse(text.data(), text.data() + text.size(), this)) {
            return false;
        }
        commit(0);
        return true;
    }

    [[nodiscard]] const std::string& error() const { return error_; }
    /// The members that a later one of the same key replaces.
    [[nodiscard]] const std::vector<std::size_t>& repeats() const { return repeats_; }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add({.number = value ? 1.0 : 0.0, .kind = Kind::Boolean}); }
    bool number_integer(std::int64_t value) override { return addNumber(value); }
    bool number_unsigned(std::uint64_t value) override { return addNumber(value); }
    bool number_float(double value, const std::string& text) override {
        // An integer beyond 64 bits comes here too. The text of other numbers has the locale's decimal point.
        const bool keepsDigits = inExtras() && text.find_first_not_of("-0123456789") == std::string::npos;
        return keepsDigits ? add({.number = value, .content = keep(text), .kind = Kind::Number}) : addNumber(value);
    }
    bool string(std::string& text) override { return add({.content = keep(text), .kind = Kind::String}); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Kind::Object); }
    bool end_object() override { return close(); }
    bool start_array(std::size_t /*size*/) override { return open(Kind::Array); }
    bool end_array() override { return close(); }

    bool key(std::string& text) override {
        key_ = keep(text);
        return true;
    }

    bool parse_error(std::size_t byte, const std::string& /*token*/,
                     const nlohmann::json::exception& exception) override {
        const std::string_view message = exception.what();
        error_ = excerpt(message.substr(message.find(' ') + 1)); // without the library's error id
        error_ += endsInDecimalComma(source_.substr(0, byte)) ? "; JSON has no decimal comma, so write a point" : "";
        return false;
    }

private:
    Range keep(const std::string& text) {
        const Range range{static_cast<std::uint32_t>(tree_.text_.size()), static_cast<std::uint32_t>(text.size())};
        tree_.text_ += text;
        return range;
    }

    /// A marker's payload is passed on as extras are, and counts as such.
    [[nodiscard]] bool inExtras() const {
        return extrasDepth_ != 0 || tree_.textOf(key_) == "extras" || tree_.textOf(key_) == "payload";
    }

    /// Extras are passed on, and a double would round their 64-bit ids and forget that 1.0 was no integer.
    template <typename Number>
    bool addNumber(Number number) {
        return add({.number = static_cast<double>(number),
                    .content = inExtras() ? keep(nlohmann::json(number).dump()) : Range{},
                    .kind = Kind::Number});
    }

    bool add(Value value) {
        if (tree_.values_.size() + pending_.size() >= limits_.maxDataBytes / sizeof(Value)) {
            const auto values = std::ranges::count_if(source_, [](char c) { return c == ',' || c == '[' || c == '{'; });
            failLimit(detail::dataBytesLimit, limits_, (values + std::uint64_t{1}) * sizeof(Value),
                      "{}: the parsed JSON exceeds", tree_.file_);
        }
        value.key = key_;
        pending_.push_back(value);
        return true;
    }

    bool open(Kind kind) {
        if (open_.size() >= limits_.maxNesting) {
            failLimit(detail::nestingLimit, limits_, open_.size() + 1, "{}: the JSON nests deeper than", tree_.file_);
        }
        extrasDepth_ += inExtras() ? 1 : 0;
        add({.kind = kind});
        open_.push_back(pending_.size());
        return true;
    }

    bool close() {
        const std::size_t first = open_.back();
        open_.pop_back();
        extrasDepth_ -= extrasDepth_ != 0 ? 1 : 0;
        key_ = {};
        const bool isObject = pending_[first - 1].kind == Kind::Object;
        if (isObject && pending_.size() - first > mostUnsorted) {
            std::stable_sort(pending_.data() + first, pending_.data() + pending_.size(),
                             [&](const Value& a, const Value& b) { return tree_.textOf(a.key) < tree_.textOf(b.key); });
        }
        const Range children = commit(first);
        pending_.back().content = children;
        if (isObject) {
            findRepeats(children);
        }
        return true;
    }

    void findRepeats(Range members) {
        const std::size_t end = std::size_t{members.first} + members.size;
        const std::size_t reach = members.size > mostUnsorted ? 1 : mostUnsorted;
        for (std::size_t one = members.first; one < end; ++one) {
            for (std::size_t other = one + 1; other < std::min(end, one + 1 + reach); ++other) {
                if (tree_.textOf(tree_.values_[one].key) == tree_.textOf(tree_.values_[other].key)) {
                    repeats_.push_back(one);
                }
            }
        }
    }

    /// Moves the pending values from `first` on to their final place, and tells their children where that is.
    Range commit(std::size_t first) {
        std::vector<Value>& values = tree_.values_;
        const Range range{static_cast<std::uint32_t>(values.size()),
                          static_cast<std::uint32_t>(pending_.size() - first)};
        for (const Value& value : std::span{pending_}.subspan(first)) {
            if (value.kind == Kind::Array || value.kind == Kind::Object) {
                for (Value& child : std::span{values}.subspan(value.content.first, value.content.size)) {
                    child.parent = static_cast<std::uint32_t>(values.size());
                }
            }
            values.push_back(value);
        }
        pending_.resize(first);
        return range;
    }

    JsonTree& tree_;
    const Limits& limits_;
    std::vector<Value> pending_;    ///< Values whose container is still open.
    std::vector<std::size_t> open_; ///< Where the children of each open container start.
    std::vector<std::size_t> repeats_;
    Range key_;
    std::size_t extrasDepth_ = 0; ///< How many of the open containers are some `extras`, or inside them.
    std::string_view source_;
    std::string error_;
};

JsonTree::JsonTree(std::string_view file, std::span<const std::byte> bytes, const Limits& limits, WarningLog& log,
                   RepeatedKeys repeated)
    : file_(file), log_(log) {
    Builder builder{*this, limits};
    // Nearly every file is the UTF-8 that the specification demands, and need not pay for decoding.
    if (!builder.parse({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) {
        const std::optional<std::string> decoded = decodeText(bytes);
        if (!decoded || !builder.parse(*decoded)) {
            fail(ErrorCode::InvalidAsset, "{}: not valid JSON: {}", file, builder.error());
        }
    }
    marks_.resize(values_.size());
    for (const std::size_t index : builder.repeats()) {
        const Json member{*this, index};
        if (repeated == RepeatedKeys::Refuse) {
            member.reject("is given twice; merge the two, or remove one");
        }
        member.warn("is given twice; the first is left out");
        member.markHandled();
    }
}

std::string quoteJson(std::string_view text) {
    // Made from a string at once, a value is left broken if memory runs out.
    nlohmann::json value(nlohmann::json::value_t::string);
    value.get_ref<std::string&>() = toValidUtf8(text);
    return value.dump();
}

bool isJson(std::string_view text) {
    // The parser skips a byte-order mark, and stops at a zero.
    return !text.starts_with('\xEF') && text.find('\0') == std::string_view::npos &&
           nlohmann::json::accept(text.data(), text.data() + text.size());
}

} // namespace sinew::io
