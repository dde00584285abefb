// From a Run to the target's pixels, written once for one lane and for vectors, so that both give the same bits.
// It has no include guard. The namespace that includes it supplies Ints, whose arithmetic wraps, and its operations.

/// Rounded, for a product of two bytes or a sum of no more.
inline Ints divideBy255(Ints product) {
    const Ints biased = product + splat(128);
    return down<8>(biased + down<8>(biased));
}

inline Ints limit(Ints value, std::int32_t greatest) {
    return least(most(value, splat(0)), splat(greatest));
}

/// From 0 to 255, though red, green and blue can be more until they are written.
struct Color {
    Ints red;
    Ints green;
    Ints blue;
    Ints alpha;
};

inline Color fromRgba(Ints word) {
    const Ints byte = splat(255);
    return {word & byte, down<8>(word) & byte, down<16>(word) & byte, downUnsigned<24>(word)};
}

inline Color fromRgb565(Ints word) {
    const Ints red = down<11>(word);
    const Ints green = down<5>(word) & splat(63);
    const Ints blue = word & splat(31);
    return {up<3>(red) | down<2>(red), up<2>(green) | down<4>(green), up<3>(blue) | down<2>(blue), splat(255)};
}

inline Ints toRgba(const Color& color) {
    return color.red | up<8>(color.green) | up<16>(color.blue) | up<24>(color.alpha);
}

inline Ints toRgb565(const Color& color) {
    return up<11>(divideBy255(color.red * splat(31))) | up<5>(divideBy255(color.green * splat(63))) |
           divideBy255(color.blue * splat(31));
}

/// In Q8 texels, inside the image.
inline Ints texelCoordinate(Ints coordinate, fixed::Wrap wrap, std::int32_t size) {
    constexpr std::int32_t last = (1 << fixed::uvBits) - 1;
    if (wrap == fixed::Wrap::Clamp) {
        coordinate = limit(coordinate, last);
    } else if (wrap == fixed::Wrap::Mirror) {
        coordinate = coordinate ^ down<31>(up<31 - fixed::uvBits>(coordinate));
    }
    return downUnsigned<fixed::uvBits - 8>((coordinate & splat(last)) * splat(size));
}

struct Neighbours {
    Ints before;
    Ints after;
    Ints share; ///< Q8, of `after`.
};

inline Neighbours neighboursOf(Ints position, fixed::Wrap wrap, std::int32_t size) {
    const Ints centred = position - splat(128);
    const Ints before = down<8>(centred);
    const Ints after = before + splat(1);
    const bool repeats = wrap == fixed::Wrap::Repeat;
    return {choose(before < splat(0), splat(repeats ? size - 1 : 0), before),
            choose(after == splat(size), splat(repeats ? 0 : size - 1), after), centred & splat(255)};
}

/// Two channels at once, in the low bytes of each half.
inline Ints mixPairs(Ints from, Ints to, Ints share) {
    return downUnsigned<8>(up<8>(from) + (to - from) * share + splat(0x00800080)) & splat(0x00FF00FF);
}

SINEW_PIXEL_INLINE Color sample(const fixed::Sampling& sampling, const fixed::LevelChoice& choice, Ints u, Ints v) {
    const fixed::Level& level = *choice.level;
    const Ints width = splat(level.width);
    const Ints across = texelCoordinate(u, sampling.wrapU, level.width);
    const Ints downwards = texelCoordinate(v, sampling.wrapV, level.height);
    if (choice.nearest) {
        return fromRgba(gather(level.texels, down<8>(downwards) * width + down<8>(across)));
    }
    const Neighbours x = neighboursOf(across, sampling.wrapU, level.width);
    const Neighbours y = neighboursOf(downwards, sampling.wrapV, level.height);
    const Ints top = y.before * width;
    const Ints bottom = y.after * width;
    const Ints topLeft = gather(level.texels, top + x.before);
    const Ints topRight = gather(level.texels, top + x.after);
    const Ints bottomLeft = gather(level.texels, bottom + x.before);
    const Ints bottomRight = gather(level.texels, bottom + x.after);
    const Ints pair = splat(0x00FF00FF);
    const Ints redBlue = mixPairs(mixPairs(topLeft & pair, topRight & pair, x.share),
                                  mixPairs(bottomLeft & pair, bottomRight & pair, x.share), y.share);
    const Ints greenAlpha =
        mixPairs(mixPairs(down<8>(topLeft) & pair, down<8>(topRight) & pair, x.share),
                 mixPairs(down<8>(bottomLeft) & pair, down<8>(bottomRight) & pair, x.share), y.share);
    return {redBlue & splat(255), greenAlpha & splat(255), down<16>(redBlue), down<16>(greenAlpha)};
}

inline Ints withEmission(const fixed::Emission& emission, std::size_t channel, Ints own, Ints texel) {
    const std::int32_t* toLinear = emission.tables->toLinear.data();
    const Ints emitted = down<14>(least(gather(toLinear, texel), splat(emission.fullTexel[channel])) *
                                  splat(emission.strength[channel]));
    constexpr int dropped = 16 - fixed::srgbTableBits;
    const Ints sum = down<dropped>(gather(toLinear, limit(own, 255)) + emitted + splat(1 << (dropped - 1)));
    return gather(emission.tables->toSrgb.data(), least(sum, splat(1 << fixed::srgbTableBits)));
}

/// Q16.
inline Ints fogFactor(fixed::Falloff falloff, Ints amount) {
    if (falloff == fixed::Falloff::Linear) {
        return limit(amount, 1 << 16);
    }
    if (falloff == fixed::Falloff::ExponentialSquared) {
        const Ints root = limit(down<4>(most(amount, splat(0) - amount)), 4 << 12);
        amount = down<8>(root * root);
    }
    return gather(fixed::exp2Table.data(), limit(down<8>(amount + splat(128)), fixed::lastExp2Entry));
}

inline Color blended(fixed::Operation operation, const Color& source, const Color& target) {
    const Ints full = splat(255);
    const Ints alpha = source.alpha;
    if (operation == fixed::Operation::Add) {
        return {least(divideBy255(source.red * alpha) + target.red, full),
                least(divideBy255(source.green * alpha) + target.green, full),
                least(divideBy255(source.blue * alpha) + target.blue, full), target.alpha};
    }
    const Ints rest = full - alpha;
    return {divideBy255(source.red * alpha + target.red * rest),
            divideBy255(source.green * alpha + target.green * rest),
            divideBy255(source.blue * alpha + target.blue * rest), alpha + divideBy255(target.alpha * rest)};
}

/// The run's pixels from `first` on, as many as there are lanes. All lanes must be inside the target's row.
SINEW_PIXEL_INLINE void paintLanes(const fixed::PixelState& state, const fixed::Run& run, std::int32_t first) {
    const fixed::Target& target = state.target;
    const Ints index = countFrom(first);
    auto drawn = index < splat(run.count);

    std::uint32_t* depths = target.depths + static_cast<std::size_t>(run.y) * target.width + run.x + first;
    const Ints before = loadWords(depths);
    const Ints depthBits = splat(fixed::farthestDepth);
    Ints after = before;
    if (state.depth) {
        const Ints depth = limit(down<fixed::depthFractionBits>(splat(run.depth) + index * splat(run.depthStep)),
                                 fixed::farthestDepth);
        drawn = andNot(drawn, (before & depthBits) < depth);
        if (state.operation == fixed::Operation::Copy || state.operation == fixed::Operation::Or) {
            after = (before & splat(~fixed::farthestDepth)) | depth;
        }
    }
    if (state.stencil == fixed::Stencil::Write) {
        after = (after & depthBits) | up<24>(splat(state.stencilValue));
    } else if (state.stencil != fixed::Stencil::Off) {
        const auto equal = downUnsigned<24>(before) == splat(state.stencilValue);
        drawn = state.stencil == fixed::Stencil::Equal ? both(drawn, equal) : andNot(drawn, equal);
    }
    if (isNone(drawn)) {
        return;
    }

    const Ints full = splat(255);
    const auto varying = [&](fixed::Varying which) { return splat(run.start[which]) + index * splat(run.step[which]); };
    const auto lit = [&](fixed::Varying which, Ints texel) {
        return down<12>(down<12>(varying(which)) * texel + splat(1 << 11));
    };
    Color texel{full, full, full, full};
    if (run.levels[fixed::TextureMap].level != nullptr) {
        texel = sample(state.maps[fixed::TextureMap], run.levels[fixed::TextureMap], varying(fixed::TextureU),
                       varying(fixed::TextureV));
    }
    if (state.alphaCutoff > 0) {
        drawn = andNot(drawn, down<12>(varying(fixed::Alpha)) * texel.alpha < splat(state.alphaCutoff));
    }
    Color color{lit(fixed::Red, texel.red), lit(fixed::Green, texel.green), lit(fixed::Blue, texel.blue),
                state.operation == fixed::Operation::Copy ? full : least(lit(fixed::Alpha, texel.alpha), full)};
    if (run.levels[fixed::LightMap].level != nullptr) {
        const Color light = sample(state.maps[fixed::LightMap], run.levels[fixed::LightMap], varying(fixed::LightmapU),
                                   varying(fixed::LightmapV));
        color = {divideBy255(color.red * light.red), divideBy255(color.green * light.green),
                 divideBy255(color.blue * light.blue), color.alpha};
    }
    if (state.highlight) {
        color = {color.red + lit(fixed::SpecularRed, full), color.green + lit(fixed::SpecularGreen, full),
                 color.blue + lit(fixed::SpecularBlue, full), color.alpha};
    }
    if (state.emission.tables != nullptr) [[unlikely]] {
        Color emissiveTexel{full, full, full, full};
        if (const fixed::Sampling& map = state.maps[fixed::EmissiveMap]; !map.levels.empty()) {
            emissiveTexel = sample(map, run.levels[fixed::EmissiveMap], varying(fixed::uvVarying(map.uvSet, 0)),
                                   varying(fixed::uvVarying(map.uvSet, 1)));
        }
        color = {withEmission(state.emission, 0, color.red, emissiveTexel.red),
                 withEmission(state.emission, 1, color.green, emissiveTexel.green),
                 withEmission(state.emission, 2, color.blue, emissiveTexel.blue), color.alpha};
    }
    color = {least(color.red, full), least(color.green, full), least(color.blue, full), color.alpha};
    if (state.fog != fixed::Falloff::None) {
        const Ints kept = fogFactor(state.fog, varying(fixed::FogAmount));
        const auto fogged = [&](Ints own, std::int32_t fog) {
            return splat(fog) + down<16>((own - splat(fog)) * kept + splat(1 << 15));
        };
        color = {fogged(color.red, state.fogColor[0]), fogged(color.green, state.fogColor[1]),
                 fogged(color.blue, state.fogColor[2]), color.alpha};
    }

    std::byte* pixels = target.pixels + run.y * target.stride + (run.x + first) * (target.rgb565 ? 2 : 4);
    const Ints old = target.rgb565 ? loadHalves(pixels) : loadWords(pixels);
    if (state.operation == fixed::Operation::Alpha || state.operation == fixed::Operation::Add) {
        color = blended(state.operation, color, target.rgb565 ? fromRgb565(old) : fromRgba(old));
    }
    Ints word = target.rgb565 ? toRgb565(color) : toRgba(color);
    word = choose(drawn, state.operation == fixed::Operation::Or ? word | old : word, old);
    if (target.rgb565) {
        storeHalves(word, pixels);
    } else {
        storeWords(word, pixels);
    }
    storeWords(choose(drawn, after, before), depths);
}
