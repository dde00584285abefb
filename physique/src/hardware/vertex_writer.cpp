#include "hardware/layout.hpp"
#include "skin/skin_kernels.hpp"

#include <numeric>

namespace sinew {

using namespace detail;

namespace {

using Components = std::array<float, KeptInfluences::capacity>;

std::size_t bytesOf(ComponentFormat format) {
    return format == ComponentFormat::Float ? 4 : format == ComponentFormat::Uint16 ? 2 : 1;
}

float fullScaleOf(ComponentFormat format) {
    return format == ComponentFormat::Uint16 ? 65535.0F : 255.0F;
}

std::span<const float> weightsOf(const BakedHardwareModel& model, std::size_t vertex) {
    return {model.weights.data() + vertex * model.influencesPerVertex, model.influencesPerVertex};
}

/// What weights are divided by before packing: their sum if it is meant to be 1, and otherwise 1.
double unitOf(std::span<const float> weights) {
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    return std::abs(sum - 1.0) <= 0.002 ? sum : 1.0;
}

/// Rounds the running sum, not each weight, so that no error builds up and a weight of 0 stays 0.
Components packWeights(std::span<const float> weights, ComponentFormat format) {
    const double scale = fullScaleOf(format) / unitOf(weights);
    Components packed{};
    double sum = 0.0;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const double before = std::round(sum * scale);
        sum += weights[index];
        packed[index] = std::min(static_cast<float>(std::round(sum * scale) - before), fullScaleOf(format));
    }
    return packed;
}

Result<void> checkPlaces(const VertexLayout& layout, std::size_t influences) {
    struct Attribute {
        const char* name;
        std::optional<std::size_t> offset;
        std::size_t bytes;
    };
    std::array<Attribute, 6 + std::tuple_size_v<decltype(layout.uvs)>> attributes{{
        {"position", layout.position, sizeof(Vector3)},
        {"weights", layout.weights, influences * bytesOf(layout.weightFormat)},
        {"slots", layout.slots, influences * bytesOf(layout.slotFormat)},
        {"normal", layout.normal, sizeof(Vector3)},
        {"tangent", layout.tangent, sizeof(Vector4)},
        {"color", layout.color, 4 * bytesOf(layout.colorFormat)},
    }};
    std::transform(layout.uvs.begin(), layout.uvs.end(), attributes.end() - layout.uvs.size(),
                   [](const std::optional<std::size_t>& offset) {
                       return Attribute{"uvs", offset, sizeof(Vector2)};
                   });
    for (const Attribute& one : attributes) {
        if (!one.offset) {
            continue;
        }
        if (*one.offset > layout.stride || one.bytes > layout.stride - *one.offset) {
            return badArgument("the ", one.bytes, " bytes of ", one.name, " at ",
                               static_cast<std::ptrdiff_t>(*one.offset), " pass the stride of ", layout.stride);
        }
        for (const Attribute& other : attributes) {
            if (&other != &one && other.offset && *other.offset >= *one.offset &&
                *other.offset - *one.offset < one.bytes) {
                return badArgument("the ", one.bytes, " bytes of ", one.name, " at ", *one.offset, " overlap ",
                                   other.name, " at ", *other.offset);
            }
        }
    }
    return {};
}

Result<void> checkPacking(const BakedHardwareModel& model, const VertexLayout& layout) {
    if (layout.slots && layout.slotFormat != ComponentFormat::Float &&
        model.largestPalette() > static_cast<std::size_t>(fullScaleOf(layout.slotFormat)) + 1) {
        return badArgument("a palette of ", model.largestPalette(), " entries does not fit ",
                           8 * bytesOf(layout.slotFormat), "-bit slots; lower maxBones or widen slotFormat");
    }
    if (!layout.weights || layout.weightFormat == ComponentFormat::Float) {
        return {};
    }
    for (const HardwareBatch& batch : model.batchList) {
        for (std::size_t vertex = 0; vertex < batch.vertexCount; ++vertex) {
            const std::span<const float> weights = weightsOf(model, batch.baseVertex + vertex);
            if (const float largest = *std::max_element(weights.begin(), weights.end()); largest > unitOf(weights)) {
                return badArgument("mesh \"", model.core().mesh(batch.mesh).name(), "\": submesh ", batch.submeshIndex,
                                   ": vertex ", batch.submesh->sourceVertices()[batch.bakedVertices[vertex]],
                                   " has the weight ", largest, ", which only a weightFormat of Float can hold");
            }
        }
    }
    return {};
}

/// One vertex of the caller's buffer.
class VertexWriter {
public:
    explicit VertexWriter(std::byte* start) : start_(start) {}

    /// For an integer format, the values are whole and in its range.
    template <typename Values>
    void put(const std::optional<std::size_t>& offset, const Values& values,
             ComponentFormat format = ComponentFormat::Float) const {
        if (!offset) {
            return;
        }
        const std::span<const float> floats{values.data(), static_cast<std::size_t>(values.size())};
        if (format == ComponentFormat::Float) {
            store<float>(*offset, floats);
        } else if (format == ComponentFormat::Uint16) {
            store<std::uint16_t>(*offset, floats);
        } else {
            store<std::uint8_t>(*offset, floats);
        }
    }

private:
    template <typename Component>
    void store(std::size_t offset, std::span<const float> values) const {
        for (const float value : values) {
            const auto component = static_cast<Component>(value);
            std::memcpy(start_ + offset, &component, sizeof(component));
            offset += sizeof(component);
        }
    }

    std::byte* start_;
};

void writeInfluences(const BakedHardwareModel& model, std::size_t vertex, const VertexLayout& layout,
                     const VertexWriter& out) {
    const std::span<const float> weights = weightsOf(model, vertex);
    if (layout.weightFormat == ComponentFormat::Float) {
        out.put(layout.weights, weights);
    } else {
        const Components packed = packWeights(weights, layout.weightFormat);
        out.put(layout.weights, std::span{packed}.first(weights.size()), layout.weightFormat);
    }
    Components entries{};
    for (std::size_t index = 0; index < weights.size(); ++index) {
        entries[index] = static_cast<float>(model.entries[vertex * weights.size() + index]);
    }
    out.put(layout.slots, std::span{entries}.first(weights.size()), layout.slotFormat);
}

void writeSurface(const BakedSubmesh& submesh, std::size_t vertex, const VertexLayout& layout,
                  const VertexWriter& out) {
    const std::size_t lane = laneOfVertex(vertex, submesh.source.size());
    out.put(layout.position, readVector(submesh.blocks, lane));
    out.put(layout.normal, readVector(submesh.blocks, lane, 3));

    Vector4 tangent{1.0F, 0.0F, 0.0F, 1.0F};
    for (int row = 0; row < 4 && !submesh.tangents.empty(); ++row) {
        tangent[row] = submesh.tangents[lane / laneCount][row][lane % laneCount];
    }
    out.put(layout.tangent, tangent);

    Vector4 color = submesh.colorData.empty() ? Vector4{1.0F, 1.0F, 1.0F, 1.0F} : submesh.colorData[vertex];
    if (layout.colorFormat != ComponentFormat::Float) {
        for (float& channel : color) {
            channel = std::round(std::clamp(channel, 0.0F, 1.0F) * fullScaleOf(layout.colorFormat));
        }
    }
    out.put(layout.color, color, layout.colorFormat);

    for (std::size_t set = 0; set < layout.uvs.size(); ++set) {
        if (layout.uvs[set]) {
            out.put(layout.uvs[set], set < submesh.uvSets ? submesh.uvs(set)[vertex] : Vector2{0.0F, 0.0F});
        }
    }
}

} // namespace

Result<void> HardwareModel::writeVertices(std::span<std::byte> vertices, const VertexLayout& layout) const {
    const BakedHardwareModel& model = baked(*this);
    if (layout.stride == 0 || layout.stride > maxStride) {
        return badArgument("the vertex layout has a stride of ", static_cast<std::ptrdiff_t>(layout.stride),
                           ", but it must be from 1 to ", maxStride);
    }
    SINEW_TRY(checkPlaces(layout, model.influencesPerVertex));
    SINEW_TRY(checkRoom("the vertex buffer", vertices.size() / layout.stride, vertexCount()));
    SINEW_TRY(checkPacking(model, layout));
    for (const HardwareBatch& batch : batches()) {
        for (std::size_t vertex = 0; vertex < batch.vertexCount; ++vertex) {
            const VertexWriter out{&vertices[(batch.baseVertex + vertex) * layout.stride]};
            writeSurface(baked(*batch.submesh), batch.bakedVertices[vertex], layout, out);
            writeInfluences(model, batch.baseVertex + vertex, layout, out);
        }
    }
    return {};
}

} // namespace sinew
