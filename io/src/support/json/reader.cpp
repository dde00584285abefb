#include "support/json/reader.hpp"

#include "support/json/syntax.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

namespace sinew::io {
namespace {

constexpr std::uint32_t largestNatural = std::numeric_limits<std::uint32_t>::max();

const char* describe(JsonTree::Kind kind) {
    constexpr std::array names{"missing", "true or false", "a number", "a string", "an array", "an object"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace

Json JsonTree::root() const {
    return {*this, values_.size() - 1};
}

void JsonTree::warnOfUnread(const std::set<std::string>& reported) const {
    struct Group {
        Json first;
        std::size_t count = 0;
    };
    std::vector<Group> groups;
    std::map<std::string, std::size_t> groupOfPattern;
    const auto note = [&](const Json& place) {
        std::string pattern;
        for (std::size_t index = place.index_; index != values_.size() - 1; index = values_[index].parent) {
            pattern += '.';
            pattern += values_[values_[index].parent].kind == Kind::Object ? textOf(values_[index].key) : "";
        }
        const auto [entry, isNew] = groupOfPattern.try_emplace(std::move(pattern), groups.size());
        ++(isNew ? groups.emplace_back(Group{place}) : groups[entry->second]).count;
    };
    std::vector<std::size_t> containers{values_.size() - 1};
    for (std::size_t next = 0; next < containers.size(); ++next) {
        const Value& parent = values_[containers[next]];
        for (std::size_t index = parent.content.first; index < parent.content.first + parent.content.size; ++index) {
            const Value& child = values_[index];
            const bool isContainer = child.kind == Kind::Array || child.kind == Kind::Object;
            const Marks marks = marks_[index];
            if (marks.handled || child.kind == Kind::Null || (isContainer && child.content.size == 0)) {
                continue;
            }
            const std::string_view key = textOf(child.key);
            const bool unasked = parent.kind == Kind::Object && !marks.asked && !(isContainer && key == "extensions");
            if (marks.unused || (unasked && !reported.contains(excerpt(key)))) {
                note({*this, index});
            } else if (isContainer && !unasked) {
                containers.push_back(index);
            }
        }
    }
    for (const auto& [first, count] : groups) {
        const bool named = first.isObject() && first["name"].isString();
        log_.warn("{}{}{}: left out, as {}", first.place(),
                  named ? fmt::format(" \"{}\"", excerpt(first["name"].text())) : "",
                  count > 1 ? fmt::format(" and {} more like it", count - 1) : "",
                  marks_[first.index_].unused ? "the scene does not use it" : "sinew has no place for it");
    }
}

void Json::markHandled() const {
    if (missingKey_.empty()) {
        tree_->marks_[index_].handled = true;
    }
}

std::string Json::toText(std::optional<std::string_view> without) const {
    using Kind = JsonTree::Kind;
    if (!*this) {
        return {};
    }
    markHandled();
    struct Open {
        JsonTree::Range left;
        bool isObject;
    };
    std::vector<Open> open;
    std::string text;
    const auto start = [&](const JsonTree::Value& item) {
        if (item.kind == Kind::Array || item.kind == Kind::Object) {
            text += open.emplace_back(Open{item.content, item.kind == Kind::Object}).isObject ? '{' : '[';
        } else if (item.kind == Kind::String) {
            text += quoteJson(tree_->textOf(item.content));
        } else if (item.kind == Kind::Number) {
            text += tree_->textOf(item.content);
        } else {
            text += item.kind == Kind::Null ? "null" : (item.number != 0.0 ? "true" : "false");
        }
    };
    for (start(value()); !open.empty();) {
        Open& last = open.back();
        if (last.left.size == 0) {
            text += last.isObject ? '}' : ']';
            open.pop_back();
            continue;
        }
        --last.left.size;
        const JsonTree::Value& item = tree_->values_[last.left.first++];
        if (!last.isObject || open.size() > 1 || tree_->textOf(item.key) != without) {
            text += text.back() == '{' || text.back() == '[' ? "" : ",";
            text += last.isObject ? quoteJson(tree_->textOf(item.key)) + ':' : "";
            start(item);
        }
    }
    return text == "{}" ? "" : text;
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
    if (members.size > JsonTree::mostUnsorted) {
        last = std::partition_point(first, last, [&](const auto& member) { return tree_->textOf(member.key) <= key; });
        first = last == first ? last : last - 1;
    }
    // Backwards, because the last of two equal keys counts in other readers.
    while (last != first) {
        if (tree_->textOf((--last)->key) == key) {
            const auto index = static_cast<std::size_t>(last - tree_->values_.data());
            tree_->marks_[index].asked = true;
            return {*tree_, index};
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

Json Json::itemOf(const Json& list) const {
    const Json item = list.at(indexIn(list));
    tree_->marks_[item.index_].asked = true;
    return item;
}

void Json::markUnreferencedItems() const {
    for (const Json item : *this) {
        tree_->marks_[item.index_].unused = !tree_->marks_[item.index_].asked;
    }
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
    const auto found = std::find(words.begin(), words.end(), text());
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

} // namespace sinew::io
