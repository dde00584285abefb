#include "image/codecs.hpp"

#include <array>
#include <csetjmp>
#include <cstdio> // jpeglib.h needs FILE

#include <jpeglib.h>

// Second, since it numbers its messages by the version that jpeglib.h defines.
#include <jerror.h>

namespace sinew::io {
namespace {

/// libjpeg's state, with its errors turned into Failures.
class JpegDecoder {
public:
    JpegDecoder() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = stop;
        errors_.emit_message = onMessage;
        progress_.progress_monitor = onProgress;
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&state); }

    void readHeader(std::span<const std::byte> bytes) {
        run([&] {
            jpeg_create_decompress(&state);
            state.progress = &progress_;
            jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(bytes.data()),
                         static_cast<unsigned long>(bytes.size()));
            jpeg_read_header(&state, TRUE);
        });
    }

    /// `colors` must have four channels.
    void readPixels(Image& image, J_COLOR_SPACE colors) {
        state.out_color_space = colors;
        run([&] {
            jpeg_start_decompress(&state);
            while (state.output_scanline < image.height) {
                JSAMPROW row = &image.rgba[std::size_t{4} * image.width * state.output_scanline];
                jpeg_read_scanlines(&state, &row, 1);
            }
            jpeg_finish_decompress(&state);
        });
    }

    jpeg_decompress_struct state{};

private:
    /// Each scan of a progressive file visits the whole image, so thousands in a small file would take minutes.
    static constexpr int mostScans = 500;

    /// An error leaves `calls` by longjmp, so they must hold nothing with a destructor.
    template <typename Calls>
    void run(const Calls& calls) {
        if (setjmp(onError_) != 0) {
            throwError();
        }
        calls();
    }

    [[noreturn]] void throwError() {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) {
            throw std::bad_alloc{};
        }
        if (state.input_scan_number > mostScans) {
            fail(ErrorCode::InvalidAsset, "JPEG: it has more than {} scans", mostScans);
        }
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&state), message.data());
        fail(ErrorCode::InvalidAsset, "JPEG: {}",
             errors_.msg_code == JWRN_JPEG_EOF ? truncatedImageCause : message.data());
    }

    static JpegDecoder& of(j_common_ptr common) { return *static_cast<JpegDecoder*>(common->client_data); }

    [[noreturn]] static void stop(j_common_ptr common) { std::longjmp(of(common).onError_, 1); }

    /// After most warnings libjpeg makes pixels up. These four are quirks of encoders, and leave the pixels right.
    static void onMessage(j_common_ptr common, int level) {
        const int code = common->err->msg_code;
        if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
            code != JWRN_NOT_SEQUENTIAL) {
            stop(common);
        }
    }

    static void onProgress(j_common_ptr common) {
        if (of(common).state.input_scan_number > mostScans) {
            stop(common);
        }
    }

    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf onError_{};
};

/// Files hold CMYK as Photoshop writes it, where 255 is no ink.
void cmykToRgba(Image& image) {
    for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
        const unsigned black = std::exchange(image.rgba[at + 3], std::uint8_t{255});
        for (std::uint8_t& channel : std::span{&image.rgba[at], 3}) {
            channel = static_cast<std::uint8_t>((channel * black + 127) / 255);
        }
    }
}

} // namespace

Image decodeJpeg(std::span<const std::byte> bytes, const Limits& limits) {
    JpegDecoder decoder;
    decoder.readHeader(bytes);
    // With Huffman codes, a block of 64 pixels takes at least a bit. Arithmetic ones get some room beyond that.
    const std::uint64_t mostPixels = std::uint64_t{bytes.size()} * (decoder.state.arith_code != 0 ? 8192 : 512);
    Image image = allocateImage(decoder.state.image_width, decoder.state.image_height, mostPixels, limits);
    const bool isCmyk = decoder.state.out_color_space == JCS_CMYK;
    decoder.readPixels(image, isCmyk ? JCS_CMYK : JCS_EXT_RGBA);
    if (isCmyk) {
        cmykToRgba(image);
    }
    return image;
}

} // namespace sinew::io
