#include "formats/mdm/block_reader.hpp"

namespace sinew::io::mdm {
namespace {

constexpr std::uint32_t materialTag = 0x1FF1;
constexpr std::uint32_t verticesTag = 0x2FF2;
constexpr std::uint32_t indicesTag = 0x3FF3;
constexpr std::uint32_t userDataTag = 0x4FF4;
constexpr std::uint32_t socketsTag = 0x5FF5;
constexpr std::size_t matrixBytes = 64;

class Parser {
public:
    Parser(const SourceFile& source, LoadContext& context) : in_(source), context_(context) {
        file_.source = &source;
        file_.type = static_cast<FileType>(in_.u32("the scene type"));
    }

    File read() {
        if (isTween(file_.type) || file_.type == FileType::JointAnimation) {
            readKeys();
        }
        while (in_.left() > 0) {
            readChunk();
        }
        return std::move(file_);
    }

private:
    void take(std::size_t count, std::size_t bytesEach) { context_.budget().takeBytes(in_.file(), count, bytesEach); }

    Vector3 vector(const char* what) {
        Vector3 value;
        for (float& number : value) {
            number = in_.fixed(what);
        }
        return value;
    }

    Matrix3x4 matrix() {
        Matrix3x4 value;
        for (int column = 0; column < 4; ++column) {
            value.col(column) = vector("a matrix");
            in_.u32("a matrix");
        }
        return value;
    }

    void readKeys() {
        const std::size_t count = in_.count("the key count", 8);
        if (count == 0) {
            in_.reject("the key count is 0, but an animation needs a key");
        }
        take(count, sizeof(float));
        std::int64_t previous = INT32_MIN;
        std::int64_t end = 0;
        std::int64_t start = 0;
        bool warned = false;
        for (std::size_t key = 0; key < count; ++key) {
            const std::int64_t time = in_.i32("a key's time");
            if (time < previous) {
                in_.reject("key {} at tick {} comes after one at tick {}", key, time, previous);
            }
            if (key > 0 && time != end && !std::exchange(warned, true)) {
                context_.warn("{}: byte {}: key {} lasts until tick {}, but the next is at tick {}; the times are used",
                              in_.file(), in_.offset() - 8, key - 1, end, time);
            }
            if (key == 0 && time < 0) {
                start = time;
                context_.warn("{}: its first key is at tick {}, so the clip is moved to start there", in_.file(), time);
            }
            end = time + in_.natural("a key's duration");
            previous = time;
            file_.times.push_back(static_cast<float>(static_cast<double>(time - start) / ticksPerSecond));
        }
        file_.duration = static_cast<float>(static_cast<double>(end - start) / ticksPerSecond);
    }

    void readChunk() {
        Chunk chunk{.offset = in_.offset()};
        chunk.tag = static_cast<Tag>(in_.u32("a chunk's tag"));
        const BlockReader::End end = in_.end("the chunk");
        if (!belongs(chunk.tag)) {
            context_.warn("{}: byte {}: skipped a chunk with the tag {:#X}, which has no meaning in {}", in_.file(),
                          chunk.offset, static_cast<std::uint32_t>(chunk.tag), describe(file_.type));
            in_.bytes(end.value - in_.offset(), "the chunk");
            return;
        }
        take(1, sizeof(Chunk));
        chunk.id = in_.u32("a chunk's id");
        readContents(chunk);
        in_.leave(end, "the chunk");
        file_.chunks.push_back(std::move(chunk));
    }

    [[nodiscard]] bool belongs(Tag tag) const {
        switch (tag) {
        case Tag::Node:
        case Tag::Dummy:
            return true;
        case Tag::Light:
            return file_.type == FileType::Static || file_.type == FileType::Simple;
        case Tag::SharedMesh:
        case Tag::SharedLight:
        case Tag::Room:
        case Tag::Ground:
        case Tag::Portal:
            return file_.type == FileType::Static;
        }
        return false;
    }

    void readContents(Chunk& chunk) {
        switch (chunk.tag) {
        case Tag::Node:
            return readNode(chunk);
        case Tag::Dummy:
            return readDummy(chunk);
        case Tag::Light:
            return readLight(chunk);
        case Tag::SharedMesh:
            return readMesh(chunk);
        case Tag::SharedLight:
            return readLightParameters(chunk, Vector3::Zero());
        case Tag::Room:
            chunk.name = in_.text("a room's name");
            chunk.content = RoomNode{};
            return;
        case Tag::Ground:
            return readGround(chunk);
        case Tag::Portal:
            chunk.name = in_.text("a portal's name");
            for (Vector3& corner : chunk.content.emplace<PortalNode>().corners) {
                corner = vector("a portal's corner");
            }
            return;
        }
    }

    void readIdentity(Chunk& chunk, bool hasInstance) {
        chunk.name = in_.text("a name");
        chunk.instance = hasInstance ? in_.u32("an instance id") : 0;
        chunk.parent = in_.u32("a parent id");
        in_.expect(userDataTag, "the marker of the user data");
        for (std::uint32_t entry = 0; (entry = in_.u32("the user data")) != userDataTag;) {
            take(1, sizeof(UserValue));
            chunk.userData.push_back({std::to_string(entry & 0xFFFF), readUserValue(entry >> 16)});
        }
    }

    decltype(UserValue::value) readUserValue(std::uint32_t type) {
        const char* what = "a user value";
        switch (type) {
        case 0:
            return in_.text(what);
        case 1:
            return in_.i32(what);
        case 2:
            return in_.i32(what) / 65536.0;
        case 4:
        case 5:
            return in_.i32(what) != 0;
        default:
            in_.reject("a user value has the unknown type {}", type);
        }
    }

    void readNode(Chunk& chunk) {
        readIdentity(chunk, file_.type == FileType::Static);
        if (chunk.instance != 0) {
            chunk.matrix = matrix();
        } else if (file_.type == FileType::JointAnimation) {
            take(file_.times.size(), sizeof(Matrix3x4));
            while (chunk.frames.size() < file_.times.size()) {
                chunk.frames.push_back(matrix());
            }
        } else {
            readMesh(chunk);
        }
        if (file_.type == FileType::JointCollection) {
            in_.expect(socketsTag, "the tag of the sockets");
            const std::size_t count = in_.count("the socket count", matrixBytes + 4);
            take(count, sizeof(ChildSocket));
            while (chunk.sockets.size() < count) {
                chunk.sockets.push_back({matrix(), in_.u32("a socket's part number")});
            }
        }
    }

    void readMaterial(Mesh& mesh) {
        in_.expect(materialTag, "the tag of the material");
        const BlockReader::End end = in_.end("the material");
        Surface& surface = mesh.surface;
        for (Vector4* color : {&surface.ambient, &surface.diffuse, &surface.specular}) {
            color->head<3>() = vector("a material's colour");
        }
        surface.emissive = vector("a material's colour");
        surface.shininess = in_.fixed("the shininess");
        // The original draws nothing below this.
        const float opacity = in_.fixed("the opacity");
        surface.diffuse.w() = opacity < 0.02F ? 0.0F : std::min(opacity, 1.0F);
        surface.alphaMode = opacity < 1.0F ? AlphaMode::Blend : AlphaMode::Opaque;
        surface.twoSided = in_.i32("the two-sided flag") != 0;
        surface.wireframe = in_.i32("the wireframe flag") != 0;
        mesh.texture = in_.text("a texture's name");
        in_.leave(end, "the material");
    }

    void readMesh(Chunk& chunk) {
        const bool tweened = isTween(file_.type);
        const std::size_t triangles = in_.count("the triangle count", 6);
        Vertices vertices{.count = in_.count("the vertex count", 6), .narrow = tweened};
        vertices.format = in_.u8("the vertex format");
        if (vertices.format >= 2 * Vertices::LightmapUv || !vertices.has(Vertices::Position)) {
            in_.reject("the vertex format is {}, but must be below 16 and have positions (bit 0)", vertices.format);
        }
        readMaterial(chunk.mesh);
        for (std::size_t key = 0; key < (tweened ? file_.times.size() : 1); ++key) {
            const bool whole = key == 0 || file_.type == FileType::FullTween;
            if (!whole) {
                vertices.format &= Vertices::Position | Vertices::Normal;
            }
            readVertices(chunk, vertices);
            in_.expect(indicesTag, "the tag of the indices");
            if (key == 0) {
                chunk.mesh.indices = readFaces(triangles, vertices.count);
            } else if (whole) {
                in_.bytes(6 * triangles, "the list of indices");
            }
        }
    }

    void readVertices(Chunk& chunk, Vertices vertices) {
        in_.expect(verticesTag, "the tag of the vertices");
        const BlockReader::End end = in_.end("the vertex block");
        take(1, sizeof(Vertices) + sizeof(Matrix3x4));
        if (file_.type == FileType::Simple) {
            chunk.matrix = matrix();
        } else if (isTween(file_.type)) {
            chunk.frames.push_back(matrix());
        }
        vertices.bytes = in_.bytes(std::uint64_t{vertices.count} * vertices.stride(), "the vertex block");
        in_.leave(end, "the vertex block");
        chunk.mesh.keys.push_back(vertices);
    }

    std::span<const std::byte> readFaces(std::size_t triangles, std::size_t vertices) {
        const bool bounded = file_.type == FileType::JointCollection;
        const BlockReader::End end = bounded ? in_.end("the face block") : BlockReader::End{};
        const std::span<const std::byte> indices = readIndices(triangles, vertices);
        if (!isTween(file_.type)) {
            in_.bytes(12 * triangles, "the list of face normals");
        }
        if (bounded) {
            in_.leave(end, "the face block");
        }
        return indices;
    }

    std::span<const std::byte> readIndices(std::size_t triangles, std::size_t vertices) {
        const std::size_t start = in_.offset();
        for (std::size_t at = 0; at < 3 * triangles; ++at) {
            if (const std::uint16_t index = in_.u16("the list of indices"); index >= vertices) {
                in_.reject("triangle {} uses vertex {}, but there are {}", at / 3, index, vertices);
            }
        }
        return std::span{file_.source->bytes}.subspan(start, 6 * triangles);
    }

    void readGround(Chunk& chunk) {
        chunk.name = in_.text("a ground's name");
        chunk.parent = in_.u32("a ground's room");
        const std::size_t vertices = in_.count("the vertex count", 12);
        const std::size_t triangles = in_.count("the triangle count", 6);
        take(vertices + triangles, 12);
        GroundNode& ground = chunk.content.emplace<GroundNode>();
        while (ground.positions.size() < vertices) {
            ground.positions.push_back(vector("a ground's vertex"));
        }
        ground.indices = decodeIndices(readIndices(triangles, vertices));
    }

    void readDummy(Chunk& chunk) {
        const std::int32_t shape = in_.i32("a dummy's shape");
        if (shape != 1 && shape != 2) {
            in_.reject("a dummy's shape is {}, not 1 (box) or 2 (sphere)", shape);
        }
        readIdentity(chunk, true);
        chunk.instance = 0;
        Dummy& dummy = chunk.content.emplace<Dummy>();
        if (shape == 1) {
            dummy.box = {};
            dummy.box.extend(vector("a dummy's box"));
            dummy.box.extend(vector("a dummy's box"));
        } else {
            dummy.shape = DummyShape::Sphere;
            dummy.radius = fromFixed(static_cast<std::int32_t>(in_.natural("a dummy's radius")));
        }
        chunk.matrix = matrix();
    }

    void readLight(Chunk& chunk) {
        readIdentity(chunk, file_.type == FileType::Static);
        Vector3 position = Vector3::Zero();
        if (file_.type == FileType::Static) {
            chunk.matrix.col(3) = vector("a light's position");
        } else {
            chunk.matrix = matrix();
            position = vector("a light's position");
        }
        if (chunk.instance == 0) {
            readLightParameters(chunk, position);
        }
    }

    void readLightParameters(Chunk& chunk, const Vector3& position) {
        Light& light = chunk.content.emplace<Light>(Light{.kind = LightKind::Point, .position = position});
        chunk.on = in_.i32("a light's switch") != 0;
        const Vector3 color = vector("a light's colour");
        const Vector3 scaled = color * in_.fixed("a light's intensity");
        light.color = scaled.cwiseMax(0.0F).cwiseMin(16.0F);
        if (light.color != scaled) {
            context_.warn("{}: the light's colour times its intensity is limited to 0 to 16", file_.place(chunk));
        }
        in_.bytes(20, "a light's attenuation");
        light.radius = std::max(in_.fixed("a light's far end"), 0.0F);
    }

    BlockReader in_;
    LoadContext& context_;
    File file_;
};

} // namespace

File parse(const SourceFile& source, LoadContext& context) {
    return Parser{source, context}.read();
}

} // namespace sinew::io::mdm
