#include "stages.hpp"

namespace sinew::fixed {
namespace {

void light(Job& job, std::span<const std::uint32_t> vertices, bool back) {
    back = back && job.lightsBackFaces();
    const std::uint8_t side = back ? 2 : 1;
    for (const std::uint32_t vertex : vertices) {
        if (std::uint8_t& lit = job.vertices[vertex].litSides; (lit & side) == 0) {
            lit |= side;
            shadeVertex(job, vertex, back, job.varyings[job.varyingsIndex(vertex, back)]);
        }
    }
}

/// Where a triangle that needs no clipping may show, if anywhere.
Rectangle setUpTriangle(Job& job, std::span<const std::uint32_t> indices) {
    const ScreenPoint& a = job.vertices[indices[0]].screen;
    const ScreenPoint& b = job.vertices[indices[1]].screen;
    const ScreenPoint& c = job.vertices[indices[2]].screen;
    const Wide area = areaOf(a, b, c);
    const bool back = (area > 0) != job.mirrored;
    if (area == 0 || (back && !job.twoSided)) {
        return {};
    }
    const Rectangle pixels = pixelsAround(a, b, c, job.scissor);
    if (isEmpty(pixels) || !passesEarlyDepth(job, a, area > 0 ? b : c, area > 0 ? c : b, pixels)) {
        return {};
    }
    light(job, indices, back);
    return pixels;
}

/// Of a line or a point that needs no clipping.
Rectangle rowsOf(const Job& job, std::span<const std::uint32_t> indices) {
    const auto [top, bottom] =
        std::minmax(job.vertices[indices.front()].screen.y, job.vertices[indices.back()].screen.y);
    return {job.scissor.left, std::max(top >> subpixelBits, job.scissor.top), job.scissor.right,
            std::min((bottom >> subpixelBits) + 1, job.scissor.bottom)};
}

void drawCandidate(const Job& job, const std::uint32_t* indices, const Rectangle& area) {
    const auto vertex = [&](std::size_t corner) -> const Vertex& { return job.vertices[indices[corner]]; };
    const auto corner = [&](std::size_t which, bool back = false) {
        return Corner{&vertex(which).screen, &job.varyings[job.varyingsIndex(indices[which], back)]};
    };
    if (job.corners == 1) {
        drawPoint(job, corner(0), area);
    } else if ((vertex(0).outside | vertex(1).outside | vertex(job.corners - 1).outside) != 0) {
        drawClipped(job, indices, area);
    } else if (job.corners == 2) {
        drawLine(job, corner(0), corner(1), area);
    } else {
        const bool clockwise = areaOf(vertex(0).screen, vertex(1).screen, vertex(2).screen) > 0;
        const bool back = clockwise != job.mirrored;
        drawTriangle(job, {corner(0, back), corner(clockwise ? 1 : 2, back), corner(clockwise ? 2 : 1, back)}, area);
    }
}

/// Lighting costs more than all the tests here, so only what passes them is lit.
template <std::size_t Corners>
void findCandidates(Job& job, bool drawImmediately) {
    std::size_t count = 0;
    job.top = job.scissor.bottom;
    job.bottom = job.scissor.top;
    for (std::size_t first = 0; first + Corners <= job.indices.size(); first += Corners) {
        const std::span<const std::uint32_t> indices = job.indices.subspan(first, Corners);
        unsigned any = 0;
        unsigned all = ~0U;
        for (const std::uint32_t index : indices) {
            any |= job.vertices[index].outside;
            all &= job.vertices[index].outside;
        }
        Rectangle pixels{};
        if (Corners == 3 && any == 0) [[likely]] {
            pixels = setUpTriangle(job, indices);
        } else if (all == 0 && (any & unusable) == 0) {
            pixels = any == 0 ? rowsOf(job, indices) : job.scissor;
            light(job, indices, false);
            light(job, indices, true);
        }
        if (isEmpty(pixels)) {
            continue;
        }
        if (drawImmediately) {
            drawCandidate(job, indices.data(), job.scissor);
        } else {
            job.candidates[count++] = {static_cast<std::uint32_t>(first), static_cast<std::int16_t>(pixels.top),
                                       static_cast<std::int16_t>(pixels.bottom)};
            job.top = std::min(job.top, pixels.top);
            job.bottom = std::max(job.bottom, pixels.bottom);
        }
    }
    job.candidates = job.candidates.first(count);
}

void process(Job& job, bool drawImmediately) {
    transformVertices(job);
    (job.corners == 3   ? findCandidates<3>
     : job.corners == 2 ? findCandidates<2>
                        : findCandidates<1>)(job, drawImmediately);
}

} // namespace

void drawWhole(Job& job) {
    process(job, true);
}

void prepare(Job& job) {
    process(job, false);
}

void drawRows(const Job& job, std::int32_t top, std::int32_t bottom) {
    const Rectangle area{job.scissor.left, std::max(top, job.top), job.scissor.right, std::min(bottom, job.bottom)};
    if (isEmpty(area)) {
        return;
    }
    for (const Candidate& candidate : job.candidates) {
        if (candidate.top < area.bottom && candidate.bottom > area.top) {
            drawCandidate(job, &job.indices[candidate.firstIndex], area);
        }
    }
}

} // namespace sinew::fixed
