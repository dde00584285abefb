#include "formats/gltf/accessor.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace sinew::io::gltf::reading {
namespace {

static_assert(std::endian::native == std::endian::little, "components are copied as they lie in the file");

Component componentOf(const Json& type) {
    const std::uint64_t code = type.natural();
    if (code < 5120 || code > 5126 || code == 5124) {
        type.reject("is {}, which is not a component type of glTF", code);
    }
    return static_cast<Component>(code);
}

std::size_t sizeOf(Component component) {
    return component <= Component::U8 ? 1 : (component <= Component::U16 ? 2 : 4);
}

void expectUnsigned(const Json& type) {
    const Component component = componentOf(type);
    if (component != Component::U8 && component != Component::U16 && component != Component::U32) {
        type.reject("is {}, but indices must be unsigned integers (5121, 5123 or 5125)", type.natural());
    }
}

std::size_t widthOf(const Json& type) {
    constexpr std::array<std::size_t, 7> widths{1, 2, 3, 4, 4, 9, 16};
    return widths[type.oneOf({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})];
}

/// `object` has a `bufferView` and a `byteOffset`.
void checkFits(const Json& object, std::uint64_t count, std::uint64_t stride, std::size_t size, const Json& views) {
    const Json view = object["bufferView"].itemOf(views);
    const std::uint64_t end = object["byteOffset"].natural(0) + (count == 0 ? 0 : (count - 1) * stride + size);
    if (end > view["byteLength"].natural()) {
        object.reject("its {} elements end at byte {}, but {} has {} bytes", count, end, view.path(),
                      view["byteLength"].natural());
    }
}

struct Elements {
    const std::byte* first;
    std::size_t count;
    std::size_t stride;
    std::size_t width;
    bool normalized = false;
};

template <typename In, typename Out>
void convertFrom(const Elements& elements, Out* out) {
    if (std::is_same_v<In, Out> && elements.stride == elements.width * sizeof(In)) {
        std::copy_n(elements.first, elements.count * elements.stride, reinterpret_cast<std::byte*>(out));
        return;
    }
    for (std::size_t element = 0; element < elements.count; ++element) {
        for (std::size_t part = 0; part < elements.width; ++part, ++out) {
            In value;
            std::memcpy(&value, elements.first + element * elements.stride + part * sizeof(In), sizeof(In));
            *out = static_cast<Out>(value); // NOLINT(bugprone-signed-char-misuse): a number, not a character
            if constexpr (std::is_integral_v<In> && std::is_floating_point_v<Out>) {
                constexpr auto largest = static_cast<float>(std::numeric_limits<In>::max());
                *out = elements.normalized ? std::max(*out / largest, -1.0F) : *out;
            }
        }
    }
}

template <typename Out>
void convert(Component component, const Elements& elements, Out* out) {
    switch (component) {
    case Component::I8:
        return convertFrom<std::int8_t>(elements, out);
    case Component::U8:
        return convertFrom<std::uint8_t>(elements, out);
    case Component::I16:
        return convertFrom<std::int16_t>(elements, out);
    case Component::U16:
        return convertFrom<std::uint16_t>(elements, out);
    case Component::U32:
        return convertFrom<std::uint32_t>(elements, out);
    case Component::F32:
        return convertFrom<float>(elements, out);
    }
}

} // namespace

Accessor::Accessor(const Json& json, Document& document)
    : json_(json), document_(&document), offset_(json["byteOffset"].extent(0)), count_(json["count"].extent()),
      width_(widthOf(json["type"])), component_(componentOf(json["componentType"])),
      normalized_(json["normalized"].flag()) {
    if (const Json view = json["bufferView"]) {
        const Json views = document["bufferViews"];
        view_ = view.indexIn(views);
        const Json stride = views.at(*view_)["byteStride"];
        stride_ = stride.natural(0) == 0 ? elementSize() : stride.extent();
        if (stride_ < elementSize()) {
            stride.reject("is {}, but the elements of {} have {} bytes", stride_, json.path(), elementSize());
        }
        checkFits(json, count_, stride_, elementSize(), views);
    }
    if (const Json sparse = json["sparse"]) {
        sparseCount_ = sparse["count"].extent();
        checkSparse();
    }
}

void Accessor::checkSparse() const {
    const Json sparse = json_["sparse"];
    if (sparseCount_ > count_) {
        sparse["count"].reject("is {}, but the accessor has {} elements", sparseCount_, count_);
    }
    const Json indexType = sparse["indices"]["componentType"];
    expectUnsigned(indexType);
    const std::size_t indexSize = sizeOf(componentOf(indexType));
    const Json views = (*document_)["bufferViews"];
    checkFits(sparse["indices"], sparseCount_, indexSize, indexSize, views);
    checkFits(sparse["values"], sparseCount_, elementSize(), elementSize(), views);
}

std::size_t Accessor::elementSize() const {
    return width_ * sizeOf(component_);
}

Accessor Accessor::over(Bytes bytes) const {
    Accessor other = *this;
    other.view_.reset();
    other.unpacked_ = bytes;
    other.stride_ = elementSize();
    other.count_ = bytes.size() / elementSize();
    other.sparseCount_ = 0;
    return other;
}

void Accessor::expectWidth(std::size_t width, const Json& user) const {
    if (width != width_) {
        user.reject("needs elements of {} numbers, but {} is {}", width, json_.path(), json_["type"].text());
    }
}

Bytes Accessor::sparseBytes(std::string_view part, std::size_t bytesEach) const {
    if (sparseCount_ == 0) {
        return {};
    }
    const Json object = json_["sparse"][part];
    return document_->view(object["bufferView"].indexIn((*document_)["bufferViews"]))
        .subspan(object["byteOffset"].extent(0), sparseCount_ * bytesEach);
}

std::vector<std::uint32_t> Accessor::sparseIndices() const {
    if (sparseCount_ == 0) {
        return {};
    }
    const Json object = json_["sparse"]["indices"];
    const Component type = componentOf(object["componentType"]);
    document_->take(sparseCount_, sizeof(std::uint32_t));
    std::vector<std::uint32_t> indices(sparseCount_);
    convert(type, {sparseBytes("indices", sizeOf(type)).data(), sparseCount_, sizeOf(type), 1}, indices.data());
    for (const std::uint32_t index : indices) {
        if (index >= count_) {
            object.reject("names element {}, but the accessor has {}", index, count_);
        }
    }
    return indices;
}

template <typename Out>
void Accessor::decode(Out* out) const {
    if (view_) {
        convert(component_, {document_->view(*view_).data() + offset_, count_, stride_, width_, normalized_}, out);
    } else if (unpacked_) {
        convert(component_, {unpacked_->data(), count_, stride_, width_, normalized_}, out);
    } else {
        std::fill_n(out, count_ * width_, Out{});
    }
    const std::byte* value = sparseBytes("values", elementSize()).data();
    for (const std::uint32_t index : sparseIndices()) {
        convert(component_, {value, 1, elementSize(), width_, normalized_}, out + index * width_);
        value += elementSize();
    }
}

void Accessor::readFloats(float* out, BadNumbers bad) const {
    decode(out);
    for (std::size_t at = 0; at < count_ * width_ && bad != BadNumbers::Keep; ++at) {
        if (!(std::abs(out[at]) <= 1e18F)) {
            if (bad == BadNumbers::Refuse) {
                json_.reject("element {} holds {}, which is not finite or is beyond 1e18", at / width_, out[at]);
            }
            json_.warn("element {} holds {}; such numbers are read as 0", at / width_, out[at]);
            out[at] = 0.0F;
        }
    }
}

std::vector<std::uint32_t> Accessor::readIntegers() const {
    expectUnsigned(json_["componentType"]);
    std::vector<std::uint32_t> values = allocate<std::uint32_t>(count_);
    decode(values.data());
    return values;
}

Accessors::Accessors(Document& document) : list_(document["accessors"]) {
    document.take(list_.size(), sizeof(Accessor));
    items_.reserve(list_.size());
    for (const Json item : list_) {
        items_.emplace_back(item, document);
    }
}

const Accessor& Accessors::ofWidth(std::size_t width, const Json& reference) const {
    const Accessor& accessor = (*this)[reference];
    accessor.expectWidth(width, reference);
    return accessor;
}

} // namespace sinew::io::gltf::reading
