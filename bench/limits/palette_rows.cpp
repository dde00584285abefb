#include "limits/quads.hpp"
#include "limits/row.hpp"
#include "peers/or_throw.hpp"

#include <sinew/physique/hardware_model.hpp>

#include <cstring>

namespace sinew::bench {
namespace {

/// Four at a time, and only right for a uniform scale, which it does not test for. `count` is a multiple of 4.
[[gnu::noinline]] void convertByTransposes(const Matrix3x4* palette, std::size_t count, DualQuaternion* out) {
    for (const Matrix3x4* four = palette; four < palette + count; four += 4, out += 4) {
        const auto row = [&](std::size_t at) {
            return transposed(loadQuad(four[0].data() + at), loadQuad(four[1].data() + at),
                              loadQuad(four[2].data() + at), loadQuad(four[3].data() + at));
        };
        const auto [xx, yx, zx, tx] = row(0);
        const auto [xy, yy, zy, ty] = row(4);
        const auto [xz, yz, zz, tz] = row(8);
        const Quad scale = sqrtOf(xx * xx + xy * xy + xz * xz);
        FourQuads best{yz - zy, zx - xz, xy - yx, scale + xx + yy + zz};
        Quad largest = best.d;
        const auto consider = [&](Quad size, const FourQuads& other) {
            const QuadBits better = size > largest;
            best = {better ? other.a : best.a, better ? other.b : best.b, better ? other.c : best.c,
                    better ? other.d : best.d};
            largest = better ? size : largest;
        };
        consider(scale + xx - yy - zz, {scale + xx - yy - zz, xy + yx, xz + zx, yz - zy});
        consider(scale - xx + yy - zz, {xy + yx, scale - xx + yy - zz, yz + zy, zx - xz});
        consider(scale - xx - yy + zz, {xz + zx, yz + zy, scale - xx - yy + zz, xy - yx});
        const Quad shrink = 1.0F / sqrtOf(best.a * best.a + best.b * best.b + best.c * best.c + best.d * best.d);
        const auto [x, y, z, w] = FourQuads{shrink * best.a, shrink * best.b, shrink * best.c, shrink * best.d};
        const auto store = [&](const FourQuads& quads, std::size_t at) {
            storeQuad(quads.a, out[0].real.coeffs().data() + at);
            storeQuad(quads.b, out[1].real.coeffs().data() + at);
            storeQuad(quads.c, out[2].real.coeffs().data() + at);
            storeQuad(quads.d, out[3].real.coeffs().data() + at);
        };
        store(transposed(x, y, z, w), 0);
        store(transposed(0.5F * (tx * w + ty * z - tz * y), 0.5F * (ty * w + tz * x - tx * z),
                         0.5F * (tz * w + tx * y - ty * x), -0.5F * (tx * x + ty * y + tz * z)),
              4);
        store(transposed(scale, scale, scale, scale), 8);
    }
}

bool areAlike(const float* real, const float* dual, const DualQuaternion& motion, float scale) {
    const Eigen::Map<const Vector4> ownReal{real};
    const Eigen::Map<const Vector4> ownDual{dual};
    const float factor = std::copysign(scale, ownReal.dot(motion.real.coeffs()));
    return (ownReal - factor * motion.real.coeffs()).norm() < 2e-3F * scale &&
           (ownDual - factor * motion.dual.coeffs()).norm() <= 2e-3F * scale * motion.dual.norm();
}

struct Upload {
    Upload(const Subject& subject, PaletteFormat wanted)
        : model(std::make_shared<Model>(subject.posedModel())), hardware(orThrow(HardwareModel::create(subject.core))),
          palette(model->skeleton().palette()), batches(hardware->batches()), format(wanted),
          floats(16 * hardware->largestPalette()) {}

    std::shared_ptr<Model> model;
    std::shared_ptr<const HardwareModel> hardware;
    std::span<const Matrix3x4> palette;
    std::span<const HardwareBatch> batches;
    PaletteFormat format;
    std::vector<float> floats;
};

/// Each batch's palette in turn. The limit copies each of the batch's matrices as it is.
template <typename IsRight>
Race raceUpload(Upload upload, const IsRight& isRight) {
    std::size_t bones = 0;
    for (const HardwareBatch& batch : upload.batches) {
        orThrow(upload.hardware->writePalette(batch, upload.palette, upload.floats, upload.format));
        for (std::size_t entry = 0; entry < batch.slots.size(); ++entry, ++bones) {
            expect(isRight(&upload.floats[entry * floatsPerBone(upload.format)], upload.palette[batch.slots[entry]]),
                   "a batch's palette is not the model's");
        }
    }
    return {repeat([upload]() mutable {
                for (const HardwareBatch& batch : upload.batches) {
                    upload.hardware->writePalette(batch, upload.palette, upload.floats, upload.format).value();
                }
            }),
            repeat([upload]() mutable {
                for (const HardwareBatch& batch : upload.batches) {
                    const Matrix3x4* palette = upload.palette.data();
                    float* to = upload.floats.data();
                    for (const std::uint32_t slot : batch.slots) {
                        std::memcpy(to, palette[slot].data(), sizeof(Matrix3x4));
                        to += 12;
                    }
                    asm volatile("" ::: "memory");
                }
            }),
            bones};
}

} // namespace

Race raceToDualQuaternions(const Subject& subject) {
    const Model model = subject.posedModel();
    const std::size_t slots = subject.core->paletteSize();
    std::vector<Matrix3x4> palette{model.skeleton().palette().begin(), model.skeleton().palette().end()};
    palette.resize((slots + 3) / 4 * 4, Matrix3x4::Identity());
    std::vector<DualQuaternion> ours(palette.size());
    std::vector<DualQuaternion> plain(palette.size());
    orThrow(toDualQuaternions(palette, ours));
    convertByTransposes(palette.data(), palette.size(), plain.data());
    for (std::size_t slot = 0; slot < slots; ++slot) {
        expect(ours[slot].fallsBack() ||
                   areAlike(plain[slot].real.coeffs().data(), plain[slot].dual.coeffs().data(), ours[slot], 1.0F),
               "the plain loop finds other dual quaternions");
    }
    return {repeat([=]() mutable { static_cast<void>(toDualQuaternions(std::span{palette}.first(slots), ours)); }),
            repeat([=]() mutable { convertByTransposes(palette.data(), palette.size(), plain.data()); }), slots};
}

Race raceColumnPalette(const Subject& subject) {
    return raceUpload({subject, PaletteFormat::Columns4x4}, [](const float* floats, const Matrix3x4& matrix) {
        const Eigen::Map<const Eigen::Matrix4f> written{floats};
        return written.topRows<3>() == matrix && written.row(3) == Eigen::RowVector4f::UnitW();
    });
}

Race raceDualQuaternionPalette(const Subject& subject) {
    return raceUpload({subject, PaletteFormat::DualQuaternion}, [](const float* floats, const Matrix3x4& matrix) {
        const DualQuaternion motion = toDualQuaternion(matrix);
        return areAlike(floats, floats + 4, motion, motion.size);
    });
}

} // namespace sinew::bench
