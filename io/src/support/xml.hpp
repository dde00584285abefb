#pragma once

#include "support/failure.hpp"
#include "support/source_file.hpp"

#include <sinew/core/limits.hpp>

#include <pugixml.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::io {

class XmlDocument;

/// The text of an element or an attribute. What does not parse throws a Failure that names its line.
class XmlValue {
public:
    XmlValue(const XmlDocument& document, pugi::xml_node node, const char* name, std::string text)
        : document_(&document), node_(node), name_(name), text_(std::move(text)) {}

    [[nodiscard]] const std::string& text() const { return text_; }

    [[nodiscard]] std::size_t wordCount() const;

    /// Exactly as many numbers as fit `numbers`. They need not be finite.
    void floats(std::span<float> numbers) const;
    void finiteFloats(std::span<float> numbers) const;
    /// Exactly as many whole numbers as fit `numbers`, each from 0 to below `size`.
    void indices(std::span<std::uint32_t> numbers, std::size_t size) const;

    [[nodiscard]] float finite() const;
    [[nodiscard]] std::int32_t integer() const;
    [[nodiscard]] std::int64_t wideInteger() const;
    [[nodiscard]] std::uint32_t natural() const;
    [[nodiscard]] bool flag() const;

    [[noreturn]] void reject(std::string_view cause) const;
    /// Of one of its words.
    void rejectAmbiguous(std::string_view number) const;

private:
    template <typename Store>
    void parse(std::size_t count, Store store) const;
    [[nodiscard]] std::int32_t toInteger(double number) const;

    const XmlDocument* document_;
    pugi::xml_node node_;
    const char* name_;
    std::string text_;
};

/// Names match in any letter case. The find functions may give nothing; the others throw Failure instead.
class XmlElement {
public:
    XmlElement(const XmlDocument& document, pugi::xml_node node) : document_(&document), node_(node) {}

    [[nodiscard]] bool is(std::string_view name) const;
    /// With no name, all.
    [[nodiscard]] std::vector<XmlElement> children(std::string_view name = {}) const;
    /// Rejects a child of any other name.
    void allowOnly(std::initializer_list<std::string_view> names) const;
    /// Rejects an attribute of any other name, unless it is XML's own or has a namespace.
    void allowOnlyAttributes(std::span<const std::string_view> names) const;
    /// The first attribute whose name an earlier one has.
    [[nodiscard]] std::optional<std::string> findRepeatedAttribute() const;
    [[nodiscard]] std::optional<XmlElement> findChild(std::string_view name) const;
    [[nodiscard]] std::optional<XmlValue> findAttribute(std::string_view name) const;
    [[nodiscard]] XmlValue attribute(std::string_view name) const;

    /// Its own text, without white space at the ends.
    [[nodiscard]] XmlValue value() const;
    [[nodiscard]] std::optional<XmlValue> findValue(std::string_view child) const;
    [[nodiscard]] XmlValue value(std::string_view child) const;

    /// "file: line 12". Counts lines, so it is slow.
    [[nodiscard]] std::string place() const;
    [[noreturn]] void reject(std::string_view cause) const;

private:
    const XmlDocument* document_;
    pugi::xml_node node_;
};

/// Takes several root elements, and loose text around them. Entities are never fetched or expanded.
class XmlDocument {
public:
    /// Refuses, before it allocates, a file whose tree would be beyond Limits::maxDataBytes. `file` must outlive it.
    XmlDocument(const SourceFile& file, const Limits& limits);

    /// Its children are the root elements.
    [[nodiscard]] XmlElement top() const { return {*this, document_.root()}; }
    [[nodiscard]] std::string place(std::ptrdiff_t offset) const;

    /// Programs never mark thousands, so in what they wrote a comma is always a decimal point.
    bool mayBeTyped = false;

private:
    void checkNesting(const Limits& limits) const;

    std::string_view file_;
    std::string text_;
    pugi::xml_document document_;
};

/// Throws Failure if an XmlDocument of these bytes would be beyond Limits::maxDataBytes.
void checkXmlSize(std::string_view file, std::span<const std::byte> bytes, const Limits& limits);

} // namespace sinew::io
