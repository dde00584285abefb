#include "support/xml.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <set>

namespace sinew::io {
namespace {

bool isElement(pugi::xml_node node, std::string_view name) {
    const std::string_view qualified = node.name();
    return node.type() == pugi::node_element && sameWord(qualified.substr(qualified.find(':') + 1), name);
}

float toFloat(double number) {
    const bool fits = std::abs(number) <= std::numeric_limits<float>::max();
    return fits ? static_cast<float>(number) : std::numeric_limits<float>::quiet_NaN();
}

/// At least what the parser will find. It has no budget of its own, short of a hook for the whole process.
struct Markup {
    std::uint64_t textBytes = 0; ///< In UTF-8.
    std::uint64_t nodes = 0;
    std::uint64_t blankRuns = 0; ///< They become nodes only where a comment or CDATA may cut a value in two.
    std::uint64_t attributes = 0;
    bool hasComments = false;

    /// The text is kept for its line numbers, and pugixml has a copy. Each node may be listed as an XmlElement.
    [[nodiscard]] std::uint64_t memory() const {
        return 2 * textBytes + (8 * sizeof(void*) + sizeof(XmlElement)) * (nodes + (hasComments ? blankRuns : 0)) +
               5 * sizeof(void*) * attributes;
    }
};

/// Works on the bytes as they are in the file. Skipping zeros makes UTF-16's markup read as ASCII.
Markup surveyMarkup(std::span<const std::byte> bytes) {
    Markup markup{.textBytes = bytes.size(), .nodes = 1};
    unsigned char previous = '>';
    bool blank = true;   // since the last '>'
    bool opened = false; // a '<' came since then, so that the next '>' may end a tag
    for (const std::byte byte : bytes) {
        const auto letter = std::to_integer<unsigned char>(byte);
        if (letter == 0) {
            continue;
        }
        markup.textBytes += letter >= 0x80 ? 2 : 0;
        markup.attributes += letter == '=' ? 1 : 0;
        if (previous == '<') {
            markup.nodes += letter != '/' ? 1 : 0;
            markup.hasComments |= letter == '!';
        }
        if (letter == '<') {
            markup.nodes += blank ? 0 : 1;
            markup.blankRuns += blank && previous != '>' ? 1 : 0;
            opened = true;
        }
        blank = letter == '>' ? std::exchange(opened, false) : blank && letter <= ' ';
        previous = letter;
    }
    return markup;
}

} // namespace

template <typename Store>
void XmlValue::parse(std::size_t count, Store store) const {
    std::size_t found = 0;
    for (std::string_view rest = trim(text_); !rest.empty(); ++found) {
        const std::string_view word = rest.substr(0, rest.find_first_of(whiteSpace));
        const std::optional<double> number = parseNumber(word);
        if (!number) {
            reject(fmt::format("\"{}\" is not a number", excerpt(word)));
        }
        rejectAmbiguous(word);
        if (found < count) {
            store(found, *number);
        }
        rest = trim(rest.substr(word.size()));
    }
    if (found != count) {
        reject(fmt::format("it has {} numbers, not {}", found, count));
    }
}

void XmlValue::rejectAmbiguous(std::string_view number) const {
    if (document_->mayBeTyped && mayMarkThousands(number)) {
        reject(fmt::format("the comma in \"{}\" {}", excerpt(number), ambiguousCommaCause));
    }
}

std::size_t XmlValue::wordCount() const {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text_.find_first_not_of(whiteSpace, at)) != std::string::npos; ++count) {
        at = text_.find_first_of(whiteSpace, at);
    }
    return count;
}

void XmlValue::floats(std::span<float> numbers) const {
    parse(numbers.size(), [&](std::size_t at, double number) { numbers[at] = toFloat(number); });
}

void XmlValue::finiteFloats(std::span<float> numbers) const {
    floats(numbers);
    if (!std::all_of(numbers.begin(), numbers.end(), [](float number) { return std::isfinite(number); })) {
        reject("a number is not finite");
    }
}

void XmlValue::indices(std::span<std::uint32_t> numbers, std::size_t size) const {
    parse(numbers.size(), [&](std::size_t at, double number) {
        const std::int32_t index = toInteger(number);
        if (index < 0 || static_cast<std::size_t>(index) >= size) {
            reject(fmt::format("it refers to number {}, but there are {}", index, size));
        }
        numbers[at] = static_cast<std::uint32_t>(index);
    });
}

float XmlValue::finite() const {
    float number = 0.0F;
    finiteFloats({&number, 1});
    return number;
}

std::int32_t XmlValue::toInteger(double number) const {
    if (std::trunc(number) != number || number < std::numeric_limits<std::int32_t>::min() ||
        number > std::numeric_limits<std::int32_t>::max()) {
        reject("it needs whole numbers of 32 bits");
    }
    return static_cast<std::int32_t>(number);
}

std::int32_t XmlValue::integer() const {
    std::int32_t whole = 0;
    parse(1, [&](std::size_t /*at*/, double number) { whole = toInteger(number); });
    return whole;
}

std::int64_t XmlValue::wideInteger() const {
    const std::string_view word = trim(text_);
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), whole);
    if (error != std::errc{} || end != word.data() + word.size()) {
        reject("it needs a whole number of 64 bits");
    }
    return whole;
}

std::uint32_t XmlValue::natural() const {
    const std::int32_t number = integer();
    if (number < 0) {
        reject("it is negative");
    }
    return static_cast<std::uint32_t>(number);
}

bool XmlValue::flag() const {
    return sameWord(text_, "true") || (!sameWord(text_, "false") && integer() != 0);
}

void XmlValue::reject(std::string_view cause) const {
    XmlElement{*document_, node_}.reject(fmt::format("{} \"{}\": {}", excerpt(name_), excerpt(text_), cause));
}

bool XmlElement::is(std::string_view name) const {
    return isElement(node_, name);
}

void XmlElement::allowOnly(std::initializer_list<std::string_view> names) const {
    for (const XmlElement& child : children()) {
        if (std::none_of(names.begin(), names.end(), [&](std::string_view name) { return child.is(name); })) {
            child.reject(fmt::format("<{}> has no meaning in <{}>", excerpt(child.node_.name()), node_.name()));
        }
    }
}

void XmlElement::allowOnlyAttributes(std::span<const std::string_view> names) const {
    for (const pugi::xml_attribute attribute : node_.attributes()) {
        const std::string_view own = attribute.name();
        if (own != "xmlns" && own.find(':') == std::string_view::npos &&
            std::none_of(names.begin(), names.end(), [&](std::string_view name) { return sameWord(own, name); })) {
            reject(fmt::format("the attribute {} has no meaning in <{}>", excerpt(own), node_.name()));
        }
    }
}

std::vector<XmlElement> XmlElement::children(std::string_view name) const {
    std::vector<XmlElement> found;
    for (const pugi::xml_node child : node_) {
        if (name.empty() ? child.type() == pugi::node_element : isElement(child, name)) {
            found.emplace_back(*document_, child);
        }
    }
    return found;
}

std::optional<std::string> XmlElement::findRepeatedAttribute() const {
    std::set<std::string> seen;
    for (const pugi::xml_attribute attribute : node_.attributes()) {
        std::string name = attribute.name();
        std::ranges::transform(name, name.begin(), asciiLower);
        if (!seen.insert(std::move(name)).second) {
            return attribute.name();
        }
    }
    return std::nullopt;
}

std::optional<XmlElement> XmlElement::findChild(std::string_view name) const {
    const pugi::xml_node child = node_.find_child([&](pugi::xml_node node) { return isElement(node, name); });
    return child.empty() ? std::nullopt : std::optional{XmlElement{*document_, child}};
}

std::optional<XmlValue> XmlElement::findAttribute(std::string_view name) const {
    for (const pugi::xml_attribute candidate : node_.attributes()) {
        if (sameWord(candidate.name(), name)) {
            return XmlValue{*document_, node_, candidate.name(), candidate.value()};
        }
    }
    return std::nullopt;
}

XmlValue XmlElement::attribute(std::string_view name) const {
    if (std::optional<XmlValue> found = findAttribute(name)) {
        return std::move(*found);
    }
    reject(fmt::format("{} has no attribute {}", node_.name(), name));
}

XmlValue XmlElement::value() const {
    // A comment or a CDATA section cuts the text into several nodes.
    std::string text;
    for (const pugi::xml_node child : node_) {
        text += child.value();
    }
    return {*document_, node_, node_.name(), std::string{trim(text)}};
}

std::optional<XmlValue> XmlElement::findValue(std::string_view child) const {
    const std::optional<XmlElement> element = findChild(child);
    return element ? std::optional{element->value()} : std::nullopt;
}

XmlValue XmlElement::value(std::string_view child) const {
    if (const std::optional<XmlElement> element = findChild(child)) {
        return element->value();
    }
    reject(fmt::format("{} has no element {}", node_.name(), child));
}

std::string XmlElement::place() const {
    return document_->place(node_.offset_debug());
}

void XmlElement::reject(std::string_view cause) const {
    fail(ErrorCode::InvalidAsset, "{}: {}", place(), cause);
}

void checkXmlSize(std::string_view file, std::span<const std::byte> bytes, const Limits& limits) {
    if (const std::uint64_t needed = surveyMarkup(bytes).memory(); needed > limits.maxDataBytes) {
        failLimit(detail::dataBytesLimit, limits, needed, "{}: the memory for parsing its XML exceeds", file);
    }
}

XmlDocument::XmlDocument(const SourceFile& file, const Limits& limits) : file_(file.name) {
    checkXmlSize(file.name, file.bytes, limits);
    std::optional<std::string> decoded = decodeText(file.bytes);
    if (!decoded) {
        fail(ErrorCode::InvalidAsset, "{}: starts as XML, but holds bytes that are not text", file.name);
    }
    const std::string_view text = text_ = std::move(*decoded);
    const unsigned blanks = text.find("<!") != std::string_view::npos ? pugi::parse_ws_pcdata : 0U;
    const pugi::xml_parse_result parsed = document_.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_fragment | blanks, pugi::encoding_utf8);
    if (parsed.status == pugi::status_out_of_memory) {
        throw std::bad_alloc{};
    }
    if (parsed.status != pugi::status_ok) {
        const bool atEnd = trim(text.substr(std::min<std::size_t>(parsed.offset + 1, text.size()))).empty();
        fail(ErrorCode::InvalidAsset, "{}: the XML is malformed: {}{}", place(parsed.offset), parsed.description(),
             atEnd ? "; the file may be truncated" : "");
    }
    checkNesting(limits);
}

void XmlDocument::checkNesting(const Limits& limits) const {
    std::size_t depth = 1;
    std::size_t mostDepth = 0;
    pugi::xml_node deepest;
    for (pugi::xml_node node = document_.first_child(); !node.empty();) {
        if (node.type() == pugi::node_element) {
            deepest = depth > mostDepth ? node : deepest;
            mostDepth = std::max(mostDepth, depth);
        }
        if (!node.first_child().empty()) {
            node = node.first_child();
            ++depth;
            continue;
        }
        for (; depth > 1 && node.next_sibling().empty(); --depth) {
            node = node.parent();
        }
        node = node.next_sibling();
    }
    if (mostDepth > limits.maxNesting) {
        failLimit(detail::nestingLimit, limits, mostDepth, "{}: elements nest beyond", place(deepest.offset_debug()));
    }
}

std::string XmlDocument::place(std::ptrdiff_t offset) const {
    const std::string_view before = std::string_view{text_}.substr(0, std::max<std::ptrdiff_t>(offset, 0));
    return fmt::format("{}: line {}", file_, std::count(before.begin(), before.end(), '\n') + 1);
}

} // namespace sinew::io
