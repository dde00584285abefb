#pragma once

#include "support/io/cal3d_files.hpp"

#include <vector>

namespace sinew::test {

/// A glTF file under construction. Places are JSON pointers, and values are JSON text.
class Sketch {
public:
    /// Node 2 "root" at (1, 0, 0) has the child 1 "tip" at (2, 0, 0), and node 0 "body" is a triangle with a skin
    /// over tip and root, bound at rest. Its vertices are (1, 0, 0) on root, (3, 0, 0) on tip, and (2, 1, 0) on both.
    /// The clip "lift" moves tip to (2, 0, 4) from 1 to 3 s. Accessor n has view n: positions, indices, joints,
    /// weights, inverse binds, times and translations.
    Sketch();

    /// Makes any missing parents. "-" appends to an array, and "null" stands for no value.
    Sketch& set(const std::string& place, const std::string& value);
    Sketch& set(const std::string& place, int value) { return set(place, std::to_string(value)); }
    [[nodiscard]] Sketch with(const std::string& place, const std::string& value) const;

    int addView(std::string_view bytes);

    template <typename T>
    int addView(const std::vector<T>& values) {
        return addView({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    }

    /// An accessor over a view of its own.
    template <typename T>
    int add(const std::string& type, const std::vector<T>& values, bool normalized = false) {
        const int component = std::is_same_v<T, float> ? 5126
                              : sizeof(T) == 4         ? 5125
                                                       : 5118 + 2 * static_cast<int>(sizeof(T)) + std::is_unsigned_v<T>;
        return addAccessor(type, component, addView(values), values.size(), normalized);
    }

    /// Gives an accessor a sparse block.
    void makeSparse(int accessor, const std::vector<std::uint8_t>& indices, int valuesView);

    /// Replaces the keys and the property of the clip's one channel.
    void animate(const std::string& property, const std::vector<float>& times, int output,
                 const std::string& interpolation = "LINEAR");

    [[nodiscard]] const std::string& buffer() const { return buffer_; }
    [[nodiscard]] const std::string& json() const { return json_; }
    /// With its buffer in a data URI.
    [[nodiscard]] std::string gltf() const;
    [[nodiscard]] std::string glb() const;

    /// The place of every value but the root.
    [[nodiscard]] std::vector<std::string> places() const;

private:
    int addAccessor(const std::string& type, int component, int view, std::size_t numbers, bool normalized);

    std::string json_;
    std::string buffer_;
    int views_ = 0;
    int accessors_ = 0;
};

/// Compresses the positions, the indices and a quarter turn about z that root makes in 1 s.
void compressWithMeshopt(Sketch& file, const std::string& name = "EXT_meshopt_compression");

/// Moves a view into a fallback buffer without data, and puts `packed` in the real one, under the extension `name`.
void compressView(Sketch& file, int view, std::span<const unsigned char> packed, const std::string& settings,
                  const std::string& name);

inline const std::string primitive0 = "/meshes/0/primitives/0";

/// The specification's formula for a vertex of a mesh's first submesh: at rest, or at a time in the last clip.
Vector3 posedVertex(const ModelData& model, std::size_t vertex, float time = -1.0F, std::size_t mesh = 0);

/// The normal at each corner of the first submesh's triangles, as a Model at rest is shaded.
std::vector<Vector3> cornerNormals(const ModelData& model);

class GltfImport : public LoadTest {
protected:
    ModelData loaded() { return load({file.glb()}); }
    SubmeshData submesh() { return loaded().meshes.at(0).submeshes.at(0); }
    [[nodiscard]] ::testing::AssertionResult warned(std::string_view phrase) const;

    Sketch file;
};

} // namespace sinew::test
