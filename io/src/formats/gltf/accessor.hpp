#pragma once

#include "formats/gltf/document.hpp"

namespace sinew::io::gltf::reading {

enum class Component : std::uint16_t { I8 = 5120, U8 = 5121, I16 = 5122, U16 = 5123, U32 = 5125, F32 = 5126 };

/// What to do with a float that is not finite, or too large to square.
enum class BadNumbers : std::uint8_t { Refuse, Zero, Keep };

/// A typed array in a Document. Every read is counted against Limits::maxDataBytes before it allocates.
class Accessor {
public:
    /// Checks that all its parts lie within their views.
    Accessor(const Json& json, Document& document);

    [[nodiscard]] const Json& json() const { return json_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] Component component() const { return component_; }
    [[nodiscard]] std::size_t elementSize() const;

    /// Whether it is all zeros but for its sparse elements.
    [[nodiscard]] bool startsFromZero() const { return !view_ && !unpacked_; }

    /// The same type over other, tightly packed bytes, which must outlive the result.
    [[nodiscard]] Accessor over(Bytes bytes) const;

    /// Refuses another width, blaming the `user` that needs this one.
    void expectWidth(std::size_t width, const Json& user) const;

    /// T is a float, or width() floats.
    template <typename T>
    [[nodiscard]] std::vector<T> read(BadNumbers bad = BadNumbers::Refuse) const {
        std::vector<T> values = allocate<T>(count_);
        readFloats(reinterpret_cast<float*>(values.data()), bad);
        return values;
    }

    /// Refuses components that are not unsigned integers.
    [[nodiscard]] std::vector<std::uint32_t> readIntegers() const;

    /// The elements that the sparse block replaces, in the file's order.
    [[nodiscard]] std::vector<std::uint32_t> sparseIndices() const;

    /// What it replaces them with.
    template <typename T>
    [[nodiscard]] std::vector<T> sparseValues(BadNumbers bad) const {
        return over(sparseBytes("values", elementSize())).read<T>(bad);
    }

private:
    template <typename T>
    [[nodiscard]] std::vector<T> allocate(std::size_t count) const {
        document_->take(count, width_ * sizeof(float));
        return std::vector<T>(count * width_ * sizeof(float) / sizeof(T));
    }

    void checkSparse() const;
    void readFloats(float* out, BadNumbers bad) const;
    template <typename Out>
    void decode(Out* out) const;
    [[nodiscard]] Bytes sparseBytes(std::string_view part, std::size_t bytesEach) const;

    Json json_;
    Document* document_;
    std::optional<std::uint32_t> view_;
    std::optional<Bytes> unpacked_;
    std::size_t offset_;
    std::size_t count_;
    std::size_t sparseCount_ = 0;
    std::size_t stride_ = 0;
    std::size_t width_;
    Component component_;
    bool normalized_;
};

/// All the accessors of a document, checked.
class Accessors {
public:
    explicit Accessors(Document& document);

    [[nodiscard]] const Accessor& operator[](const Json& reference) const { return items_[reference.indexIn(list_)]; }

    /// The accessor that `reference` names, which must have that many components.
    [[nodiscard]] const Accessor& ofWidth(std::size_t width, const Json& reference) const;

private:
    Json list_;
    std::vector<Accessor> items_;
};

} // namespace sinew::io::gltf::reading
