#include "support/io/gltf_sketch.hpp"

#include <sinew/core/bake.hpp>
#include <sinew/instance/model.hpp>

#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include <set>

namespace sinew::test {
namespace {

std::string toBase64(std::string_view bytes) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t part = at; part < at + 3; ++part) {
            group = (group << 8) | (part < bytes.size() ? static_cast<unsigned char>(bytes[part]) : 0U);
        }
        for (std::size_t digit = 0; digit < 4; ++digit) {
            text += at + digit <= bytes.size() ? alphabet[(group >> (18 - 6 * digit)) & 63] : '=';
        }
    }
    return text;
}

std::string littleEndian(std::size_t number) {
    const auto word = static_cast<std::uint32_t>(number);
    return {reinterpret_cast<const char*>(&word), sizeof(word)};
}

template <typename T>
void applyKeys(const Keys<T>& keys, float time, T& value) {
    value = keys.times.empty() ? value : evaluate(keys, time);
}

} // namespace

void compressView(Sketch& file, int view, std::span<const unsigned char> packed, const std::string& settings,
                  const std::string& name) {
    const std::string place = "/bufferViews/" + std::to_string(view);
    const std::string extension = place + "/extensions/" + name;
    file.set(extension, settings).set(extension + "/buffer", 0);
    file.set(extension + "/byteOffset", std::to_string(file.buffer().size()));
    file.set(extension + "/byteLength", std::to_string(packed.size()));
    file.addView(std::vector(packed.begin(), packed.end()));
    file.set(place + "/buffer", 1).set("/buffers/1/byteLength", "4000000000");
    file.set("/extensionsRequired", "[\"" + name + "\"]");
}

void compressWithMeshopt(Sketch& file, const std::string& name) {
    meshopt_encodeVertexVersion(name.starts_with("KHR") ? 1 : 0);
    std::array<unsigned char, 512> packed{};
    const auto pack = [&](const void* data, std::size_t count, std::size_t stride) {
        return std::span{packed}.first(meshopt_encodeVertexBuffer(packed.data(), packed.size(), data, count, stride));
    };
    // An exponent of -1 in the top byte, over twice the value.
    std::array<std::uint32_t, 9> positions{2, 0, 0, 6, 0, 0, 4, 2, 0};
    for (std::uint32_t& number : positions) {
        number |= 0xFF000000;
    }
    const std::array<float, 8> turn{0, 0, 0, 1, 0, 0, std::sqrt(0.5F), std::sqrt(0.5F)};
    std::vector<std::int16_t> filtered(8);
    meshopt_encodeFilterQuat(filtered.data(), 2, 8, 16, turn.data());
    file.animate("rotation", {0, 1}, file.add("VEC4", filtered, true));
    file.set("/animations/0/channels/0/target/node", 2);
    compressView(file, 0, pack(positions.data(), 3, 12),
                 R"({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 3, "byteStride": 12})", name);
    compressView(file, 7, pack(filtered.data(), 2, 8),
                 R"({"mode": "ATTRIBUTES", "filter": "QUATERNION", "count": 2, "byteStride": 8})", name);
    const std::array<unsigned, 3> indices{0, 1, 2};
    compressView(file, 1, {packed.data(), meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), 3)},
                 R"({"mode": "TRIANGLES", "count": 3, "byteStride": 2})", name);
}

Sketch::Sketch()
    : json_(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 2]}],
        "nodes": [{"name": "body", "mesh": 0, "skin": 0}, {"name": "tip", "translation": [2, 0, 0]},
                  {"name": "root", "translation": [1, 0, 0], "children": [1]}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 4}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1}]}],
        "animations": [{"name": "lift", "samplers": [{"input": 5, "output": 6}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]})") {
    add<float>("VEC3", {1, 0, 0, 3, 0, 0, 2, 1, 0});
    add<std::uint16_t>("SCALAR", {0, 1, 2});
    add<std::uint8_t>("VEC4", {1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0});
    add<float>("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0});
    add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -3, 0, 0, 1, //
                        1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    add<float>("SCALAR", {1, 3});
    add<float>("VEC3", {2, 0, 0, 2, 0, 4});
}

Sketch& Sketch::set(const std::string& place, const std::string& value) {
    nlohmann::json tree = nlohmann::json::parse(json_);
    tree[nlohmann::json::json_pointer{place}] = nlohmann::json::parse(value);
    json_ = tree.dump();
    return *this;
}

Sketch Sketch::with(const std::string& place, const std::string& value) const {
    return Sketch{*this}.set(place, value);
}

int Sketch::addView(std::string_view bytes) {
    set("/bufferViews/" + std::to_string(views_),
        nlohmann::json{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}}.dump());
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    set("/buffers/0/byteLength", std::to_string(buffer_.size()));
    return views_++;
}

int Sketch::addAccessor(const std::string& type, int component, int view, std::size_t numbers, bool normalized) {
    const std::size_t width = type == "SCALAR" ? 1 : (type == "MAT4" ? 16 : type.back() - '0');
    const nlohmann::json accessor{{"type", type},
                                  {"componentType", component},
                                  {"bufferView", view},
                                  {"count", numbers / width},
                                  {"normalized", normalized}};
    set("/accessors/" + std::to_string(accessors_), accessor.dump());
    return accessors_++;
}

void Sketch::makeSparse(int accessor, const std::vector<std::uint8_t>& indices, int valuesView) {
    const std::string place = "/accessors/" + std::to_string(accessor) + "/sparse/";
    set(place + "count", std::to_string(indices.size())).set(place + "values/bufferView", valuesView);
    set(place + "indices/componentType", 5121).set(place + "indices/bufferView", addView(indices));
}

void Sketch::animate(const std::string& property, const std::vector<float>& times, int output,
                     const std::string& interpolation) {
    set("/animations/0/channels/0/target/path", '"' + property + '"');
    set("/animations/0/samplers/0/input", add("SCALAR", times));
    set("/animations/0/samplers/0/output", output);
    set("/animations/0/samplers/0/interpolation", '"' + interpolation + '"');
}

std::string Sketch::gltf() const {
    return with("/buffers/0/uri", "\"data:application/octet-stream;base64," + toBase64(buffer_) + '"').json_;
}

std::string Sketch::glb() const {
    const std::string text = json_ + std::string(3 - (json_.size() + 3) % 4, ' ');
    return "glTF" + littleEndian(2) + littleEndian(28 + text.size() + buffer_.size()) + littleEndian(text.size()) +
           "JSON" + text + littleEndian(buffer_.size()) + "BIN" + '\0' + buffer_;
}

std::vector<std::string> Sketch::places() const {
    std::set<std::string> all;
    const nlohmann::json leaves = nlohmann::json::parse(json_).flatten();
    for (const auto& leaf : leaves.items()) {
        for (std::string place = leaf.key(); !place.empty(); place.resize(place.rfind('/'))) {
            all.insert(place);
        }
    }
    return {all.begin(), all.end()};
}

std::vector<Vector3> cornerNormals(const ModelData& model) {
    Model instance{must(bake(model))};
    std::vector<Vector3> normals(instance.physique().vertexCount());
    must(instance.skin({.normals = {normals.at(0).data(), sizeof(Vector3), normals.size()}}));
    std::vector<Vector3> corners;
    for (const std::uint32_t vertex : instance.core().mesh(MeshId{0}).submesh(0).indices()) {
        corners.push_back(normals.at(vertex));
    }
    return corners;
}

Vector3 posedVertex(const ModelData& model, std::size_t vertex, float time, std::size_t mesh) {
    std::vector<BoneData> bones = model.bones;
    if (time >= 0.0F) {
        for (const TrackData& track : model.animations.back().tracks) {
            applyKeys(track.translation, time, bones[track.bone].rest.translation);
            applyKeys(track.rotation, time, bones[track.bone].rest.rotation);
            applyKeys(track.scale, time, bones[track.bone].rest.scale);
        }
    }
    const std::vector<Matrix3x4> world = restMatrices(bones);
    const MeshData& owner = model.meshes.at(mesh);
    const SubmeshData& part = owner.submeshes.at(0);
    if (part.influences.empty()) {
        return transformPoint(world.at(owner.bone), part.positions.at(vertex));
    }
    Vector3 sum = Vector3::Zero();
    for (std::size_t at = part.influenceStarts.at(vertex); at < part.influenceStarts.at(vertex + 1); ++at) {
        const JointData& joint = model.skins.at(owner.skin).joints.at(part.influences[at].joint);
        sum += part.influences[at].weight *
               transformPoint(compose(world[joint.bone], joint.inverseBind), part.positions[vertex]);
    }
    return sum;
}

::testing::AssertionResult GltfImport::warned(std::string_view phrase) const {
    std::string all;
    for (const std::string& warning : warnings) {
        all += warning + '\n';
    }
    return ::testing::AssertionResult{all.find(phrase) != std::string::npos} << "the warnings are:\n" << all;
}

} // namespace sinew::test
