#include "support/io/mdm_writer.hpp"

namespace sinew::test {

Mdm::Mdm(Type type, const std::vector<std::int32_t>& ticks) : type_(type) {
    integer(type);
    if (!ticks.empty()) {
        integer(std::ssize(ticks));
    }
    for (std::size_t key = 0; key < ticks.size(); ++key) {
        integer(ticks[key]).integer(key + 1 < ticks.size() ? ticks[key + 1] - ticks[key] : 0);
    }
}

Mdm& Mdm::integer(std::int64_t value, int size) {
    for (int byte = 0; byte < size; ++byte) {
        bytes += static_cast<char>(value >> (8 * byte));
    }
    return *this;
}

Mdm& Mdm::fixed(std::initializer_list<float> values) {
    for (const float value : values) {
        integer(std::lround(value * 65536.0));
    }
    return *this;
}

Mdm& Mdm::text(std::string_view value) {
    bytes += value;
    return integer(0, 1);
}

Mdm& Mdm::matrix(const Matrix3x4& value) {
    for (int column = 0; column < 4; ++column) {
        fixed({value(0, column), value(1, column), value(2, column), column == 3 ? 1.0F : 0.0F});
    }
    return *this;
}

Mdm& Mdm::block(std::uint32_t tag, const std::function<void()>& contents) {
    const std::size_t field = integer(tag).bytes.size();
    integer(0);
    contents();
    bytes.replace(field, 4, Mdm{}.integer(std::ssize(bytes)).bytes);
    return *this;
}

void Mdm::identity(const Identity& node, std::optional<std::uint32_t> instance) {
    text(node.name);
    if (instance) {
        integer(*instance);
    }
    integer(node.parent).integer(0x4FF4).bytes += node.userData;
    integer(0x4FF4);
}

void Mdm::header(const Facet& facet) {
    integer(1).integer(3).integer(facet.format, 1).block(0x1FF1, [&] {
        fixed({0.25F, 0.25F, 0.25F, 1, 0.5F, 0, 0.75F, 0.75F, 0.75F, 0, 0, 0.125F, 0.5F, facet.opacity});
        integer(facet.flags ? 1 : 0).integer(facet.flags ? 1 : 0).text(facet.texture);
    });
}

void Mdm::vertices(const Facet& facet, int format, int size) {
    for (const auto& [u, v] : {std::pair{0.0F, 0.0F}, {1.0F, 0.0F}, {0.0F, 1.0F}}) {
        const std::array<std::vector<float>, 4> attributes{
            {{facet.x + u * facet.size, v * facet.size, 0}, {0, 0, 1}, {u, v}, {u / 2, v / 4}}};
        for (int bit = 0; bit < 4; ++bit) {
            for (const float number : (format >> bit & 1) != 0 ? attributes[bit] : std::vector<float>{}) {
                integer(std::lround(number * (size == 2 ? 256.0 : 65536.0)), size);
            }
        }
    }
}

void Mdm::body(const Facet& facet, const Matrix3x4& local) {
    header(facet);
    block(0x2FF2, [&] {
        if (type_ == Simple) {
            matrix(local);
        }
        vertices(facet, facet.format, 4);
    });
    const auto faces = [&] { integer(0, 2).integer(1, 2).integer(2, 2).fixed({0, 0, 1}); };
    if (type_ == Parts) {
        block(0x3FF3, faces);
    } else {
        integer(0x3FF3);
        faces();
    }
}

Mdm& Mdm::mesh(const Identity& node, const Facet& facet, const Matrix3x4& matrix,
               const std::vector<std::pair<std::uint32_t, Matrix3x4>>& sockets) {
    return block(0xAAAA, [&] {
        integer(node.id).identity(node, type_ == Static ? std::optional{0U} : std::nullopt);
        body(facet, matrix);
        if (type_ == Parts) {
            integer(0x5FF5).integer(std::ssize(sockets));
        }
        for (const auto& [child, place] : sockets) {
            this->matrix(place).integer(child);
        }
    });
}

Mdm& Mdm::sharedMesh(std::uint32_t id, const Facet& facet) {
    return block(0xCCCC, [&] { integer(id).body(facet, Matrix3x4::Identity()); });
}

Mdm& Mdm::instance(const Identity& node, std::uint32_t shared, const Matrix3x4& world) {
    return block(0xAAAA, [&] {
        integer(node.id).identity(node, shared);
        matrix(world);
    });
}

Mdm& Mdm::tween(const Identity& node, const std::vector<Facet>& keys) {
    return block(0xAAAA, [&] {
        integer(node.id).identity(node, {});
        header(keys[0]);
        for (const Facet& key : keys) {
            const bool whole = type_ == Full || &key == keys.data();
            block(0x2FF2, [&] { matrix(moved(0, key.x)).vertices(key, whole ? 7 : 3, 2); }).integer(0x3FF3);
            if (whole) {
                integer(0, 2).integer(1, 2).integer(2, 2);
            }
        }
    });
}

Mdm& Mdm::track(const Identity& node, const std::vector<Matrix3x4>& keys) {
    return block(0xAAAA, [&] {
        integer(node.id).identity(node, {});
        for (const Matrix3x4& key : keys) {
            matrix(key);
        }
    });
}

Mdm& Mdm::room(std::uint32_t id, const std::string& name) {
    return block(0xEEEE, [&] { integer(id).text("!ROOM_" + name); });
}

Mdm& Mdm::portal(std::uint32_t id, const std::string& name) {
    return block(0xFFFF, [&] { integer(id).text("!PORTAL_" + name).fixed({0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 2, 0}); });
}

Mdm& Mdm::ground(std::uint32_t id, std::uint32_t room) {
    return block(0xEFEF, [&] {
        integer(id).text("!GROUND_").integer(room).integer(3).integer(1).fixed({0, 0, 0, 9, 0, 0, 0, 0, 9});
        integer(0, 2).integer(1, 2).integer(2, 2);
    });
}

Mdm& Mdm::dummy(const Identity& node, float radius, const Matrix3x4& place) {
    return block(0x6FF6, [&] {
        integer(node.id).integer(radius > 0.0F ? 2 : 1).identity(node, 0);
        (radius > 0.0F ? fixed({radius}) : fixed({-1, -2, -3, 1, 2, 3})).matrix(place);
    });
}

void Mdm::lightParameters(bool on) {
    integer(on ? 1 : 0).fixed({1, 0.5F, 0, 2}).integer(0).fixed({1, 2}).integer(1).fixed({30, 40});
}

Mdm& Mdm::light(const Identity& node, std::uint32_t shared, const Matrix3x4& frame) {
    return block(0xBBBB, [&] {
        integer(node.id).identity(node, type_ == Static ? std::optional{shared} : std::nullopt);
        (type_ == Static ? *this : matrix(frame)).fixed({1, 2, 3});
        if (shared == 0) {
            lightParameters(true);
        }
    });
}

Mdm& Mdm::sharedLight(std::uint32_t id) {
    return block(0xDDDD, [&] { integer(id).lightParameters(false); });
}

std::vector<std::string> fileOfEachType() {
    const std::vector<Facet> keys{{}, {.x = 1}};
    return {Mdm{Mdm::Static}
                .mesh({1, "a", 2})
                .room(2, "a")
                .room(3, "b")
                .portal(4, "a/b")
                .ground(5, 2)
                .light({6, "l"}, 7)
                .sharedLight(7)
                .instance({8, "i", 1}, 9, moved(1, 0))
                .sharedMesh(9, {})
                .dummy({10, "d"}, 1, moved(0, 1))
                .bytes,
            Mdm{Mdm::Simple}.mesh({1, "a"}).light({3, "l", 1}).mesh({2, "b", 1}).bytes,
            Mdm{Mdm::Full, {0, 10}}.tween({1, "a"}, keys).bytes,
            Mdm{Mdm::Compact, {0, 10}}.tween({1, "a"}, keys).bytes,
            Mdm{Mdm::Parts}.mesh({1, "a"}, {}, moved(0, 0), {{2, moved(1, 0)}}).mesh({2, "b"}).bytes,
            Mdm{Mdm::Keys, {0, 10}}.track({1, "a"}, {moved(0, 0), moved(1, 0)}).bytes};
}

std::string pcxFile(int red, int green, int blue) {
    std::string file(128, '\0');
    file.replace(0, 4, "\x0A\x05\x01\x08");
    file[65] = file[66] = 1;
    file += Mdm{}.integer(0, 1).integer(12, 1).integer(red, 1).integer(green, 1).integer(blue, 1).bytes;
    return file + std::string(765, '\0');
}

std::vector<std::filesystem::path> MdmTest::store(const std::vector<std::string>& contents) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& content : contents) {
        files.add(paths.emplace_back("data/level/" + std::to_string(paths.size()) + ".mdm").generic_string(), content);
    }
    return paths;
}

std::vector<Vector3> posedVertices(const Model& model) {
    std::vector<Vector3> skinned(model.physique().vertexCount());
    must(model.skin({.positions = {skinned.data(), sizeof(Vector3), skinned.size()}}));
    std::vector<Vector3> ordered(skinned.size());
    for (const MeshPart& part : model.physique().parts()) {
        for (std::size_t vertex = 0; vertex < part.vertexCount; ++vertex) {
            ordered[part.firstVertex + part.submesh->sourceVertices()[vertex]] = skinned[part.firstVertex + vertex];
        }
    }
    return ordered;
}

} // namespace sinew::test
