#include "json.hpp"

#include "text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace sinew::io::gltf::reading {
namespace {

/// Objects with more members are sorted, so that a huge one that is consulted often cannot stall the load.
constexpr std::size_t mostUnsorted = 16;
constexpr std::uint32_t largestNatural = std::numeric_limits<std::uint32_t>::max();

const char* describe(JsonTree::Kind kind) {
    constexpr std::array names{"missing", "true or false", "a number", "a string", "an array", "an object"};
    return names[static_cast<std::size_t>(kind)];
}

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
    explicit Builder(JsonTree& tree) : tree_(tree), limits_(tree.context_.budget().limits()) {}

    /// False after a syntax error, which error() then describes.
    bool parse(std::string_view text) {
        if (text.size() > largestNatural) {
            fail(ErrorCode::Unsupported, "{}: more than 4 GiB of JSON", tree_.file_);
        }
        tree_.values_.clear();
        tree_.text_.clear();
        pending_.clear();
        open_.clear();
        key_ = {};
        source_ = text;
        if (!nlohmann::json::sax_parse(text.data(), text.data() + text.size(), this)) {
            return false;
        }
        settle(0);
        return true;
    }

    [[nodiscard]] const std::string& error() const { return error_; }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add({.number = value ? 1.0 : 0.0, .kind = Kind::Boolean}); }
    bool number_integer(std::int64_t value) override { return addNumber(static_cast<double>(value)); }
    bool number_unsigned(std::uint64_t value) override { return addNumber(static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*text*/) override { return addNumber(value); }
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

    bool addNumber(double number) { return add({.number = number, .kind = Kind::Number}); }

    bool add(Value value) {
        if (tree_.values_.size() + pending_.size() >= limits_.maxDataBytes / sizeof(Value)) {
            fail(ErrorCode::LimitExceeded, "{}: the parsed JSON exceeds the limit maxDataBytes ({})", tree_.file_,
                 limits_.maxDataBytes);
        }
        value.key = key_;
        pending_.push_back(value);
        return true;
    }

    bool open(Kind kind) {
        if (open_.size() >= limits_.maxNesting) {
            fail(ErrorCode::LimitExceeded, "{}: the JSON nests deeper than the limit maxNesting ({})", tree_.file_,
                 limits_.maxNesting);
        }
        add({.kind = kind});
        open_.push_back(pending_.size());
        return true;
    }

    bool close() {
        const std::size_t first = open_.back();
        open_.pop_back();
        if (pending_[first - 1].kind == Kind::Object && pending_.size() - first > mostUnsorted) {
            std::stable_sort(pending_.data() + first, pending_.data() + pending_.size(),
                             [&](const Value& a, const Value& b) { return tree_.textOf(a.key) < tree_.textOf(b.key); });
        }
        const Range children = settle(first);
        pending_.back().content = children;
        return true;
    }

    /// Moves the pending values from `first` on to their final place, and tells their children where that is.
    Range settle(std::size_t first) {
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
    Range key_;
    std::string_view source_;
    std::string error_;
};

JsonTree::JsonTree(std::string_view file, std::span<const std::byte> bytes, LoadContext& context)
    : file_(file), context_(context) {
    Builder builder{*this};
    // Nearly every file is the UTF-8 that the specification demands, and need not pay for decoding.
    if (!builder.parse({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) {
        const std::optional<std::string> decoded = decodeText(bytes);
        if (!decoded || !builder.parse(*decoded)) {
            fail(ErrorCode::InvalidAsset, "{}: not valid JSON: {}", file, builder.error());
        }
    }
    warned_.resize(values_.size());
}

Json JsonTree::root() const {
    return {*this, values_.size() - 1};
}

const JsonTree::Value& Json::expect(JsonTree::Kind wanted) const {
    if (kind() != wanted) {
        reject("is {}, but must be {}", describe(kind()), describe(wanted));
    }
    return value();
}

Json Json::operator[](std::string_view key) const {
    if (!*this) {
        return *this;
    }
    const JsonTree::Range members = expect(JsonTree::Kind::Object).content;
    const JsonTree::Value* first = tree_->values_.data() + members.first;
    const JsonTree::Value* last = first + members.size;
    if (members.size > mostUnsorted) {
        last = std::partition_point(first, last, [&](const auto& member) { return tree_->textOf(member.key) <= key; });
        first = last == first ? last : last - 1;
    }
    // Backwards, because the last of two equal keys counts in other readers.
    while (last != first) {
        if (tree_->textOf((--last)->key) == key) {
            return {*tree_, static_cast<std::size_t>(last - tree_->values_.data())};
        }
    }
    return {*tree_, index_, key};
}

std::size_t Json::size() const {
    return *this ? expect(JsonTree::Kind::Array).content.size : 0;
}

Json Json::at(std::size_t index) const {
    if (index >= size()) {
        reject("has {} items, but needs at least {}", size(), index + 1);
    }
    return {*tree_, value().content.first + index};
}

std::vector<Json> Json::members() const {
    const JsonTree::Range range = *this ? expect(JsonTree::Kind::Object).content : JsonTree::Range{};
    std::vector<Json> all;
    all.reserve(range.size);
    for (std::size_t index = 0; index < range.size; ++index) {
        all.push_back({*tree_, range.first + index});
    }
    return all;
}

std::string_view Json::text() const {
    return tree_->textOf(expect(JsonTree::Kind::String).content);
}

bool Json::flag() const {
    return *this && expect(JsonTree::Kind::Boolean).number != 0.0;
}

float Json::number() const {
    const double held = expect(JsonTree::Kind::Number).number;
    if (std::abs(held) > 1e18) {
        reject("is {}, which is beyond 1e18", held);
    }
    return static_cast<float>(held);
}

std::uint64_t Json::natural() const {
    const double held = expect(JsonTree::Kind::Number).number;
    if (held < 0.0 || held > largestNatural || held != std::floor(held)) {
        reject("is {}, but must be a whole number from 0 to {}", held, largestNatural);
    }
    return static_cast<std::uint64_t>(held);
}

std::uint32_t Json::indexIn(const Json& list) const {
    const std::uint64_t index = natural();
    if (index >= list.size()) {
        reject("is {}, but the length of {} is {}", index, list.path(), list.size());
    }
    return static_cast<std::uint32_t>(index);
}

std::size_t Json::oneOf(std::initializer_list<std::string_view> words) const {
    const auto* found = std::find(words.begin(), words.end(), text());
    if (found == words.end()) {
        std::string known;
        for (const std::string_view word : words) {
            known += fmt::format("{}{}", known.empty() ? "" : ", ", word);
        }
        reject("is \"{}\", but must be one of {}", excerpt(text()), known);
    }
    return found - words.begin();
}

void Json::numbers(std::span<float> out) const {
    if (*this && size() != out.size()) {
        reject("has {} numbers, but must have {}{}", size(), out.size(),
               size() > out.size() ? "; a decimal comma makes two of one" : "");
    }
    for (std::size_t index = 0; index < size(); ++index) {
        out[index] = at(index).number();
    }
}

std::string Json::path() const {
    const std::vector<JsonTree::Value>& values = tree_->values_;
    std::string steps = missingKey_.empty() ? "" : fmt::format(".{}", missingKey_);
    for (std::size_t index = index_; index != values.size() - 1; index = values[index].parent) {
        const JsonTree::Value& parent = values[values[index].parent];
        steps.insert(0, parent.kind == JsonTree::Kind::Array
                            ? fmt::format("[{}]", index - parent.content.first)
                            : fmt::format(".{}", excerpt(tree_->textOf(values[index].key))));
    }
    return steps.empty() ? "the top level" : steps.substr(1);
}

std::string Json::place() const {
    return fmt::format("{}: {}", tree_->file_, path());
}

void Json::refuse(ErrorCode code, std::string_view cause) const {
    fail(code, "{}: {}", place(), cause);
}

} // namespace sinew::io::gltf::reading
