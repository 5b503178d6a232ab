// Usage: exr-oracle copy|to-chroma|to-rgb SOURCE TARGET COMPRESSION-NUMBER
// Writes scan lines with OpenEXR's C++ library. Its own tools write no subsampled channels.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <list>
#include <string>
#include <vector>

static void copy_channels(const char *source, const char *target, Imf::Compression compression)
{
    Imf::InputFile from(source);
    Imf::Header header = from.header();
    header.compression() = compression;
    header.erase("tiles");
    header.erase("type");
    header.erase("chunkCount");
    const Imath::Box2i window = header.dataWindow();
    const Imath::V2i size = window.size() + Imath::V2i(1);
    std::list<std::vector<float>> planes;
    Imf::FrameBuffer buffer;
    for (auto next = header.channels().begin(); next != header.channels().end(); ++next) {
        const Imf::Channel &channel = next.channel();
        planes.emplace_back(size_t(size.x) * size.y);
        buffer.insert(next.name(), Imf::Slice::Make(channel.type, planes.back().data(), window, 0,
                                                    0, channel.xSampling, channel.ySampling));
    }
    from.setFrameBuffer(buffer);
    from.readPixels(window.min.y, window.max.y);
    Imf::OutputFile to(target, header);
    to.setFrameBuffer(buffer);
    to.writePixels(size.y);
}

static void copy_colours(const char *source, const char *target, Imf::Compression compression,
                         int channels)
{
    Imf::RgbaInputFile from(source);
    Imf::Header header = from.header();
    header.compression() = compression;
    const Imath::Box2i window = header.dataWindow();
    const Imath::V2i size = window.size() + Imath::V2i(1);
    std::vector<Imf::Rgba> pixels(size_t(size.x) * size.y);
    Imf::Rgba *origin = pixels.data() - window.min.x - ptrdiff_t(window.min.y) * size.x;
    from.setFrameBuffer(origin, 1, size.x);
    from.readPixels(window.min.y, window.max.y);
    Imf::RgbaOutputFile to(target, header,
                           Imf::RgbaChannels(channels | (from.channels() & Imf::WRITE_A)));
    to.setFrameBuffer(origin, 1, size.x);
    to.writePixels(size.y);
}

int main(int count, char **words) // NOLINT(bugprone-exception-escape)
{
    if (count != 5)
        return 2;
    const std::string action = words[1];
    const auto compression = Imf::Compression(std::stoi(words[4]));
    if (action == "copy")
        copy_channels(words[2], words[3], compression);
    else
        copy_colours(words[2], words[3], compression,
                     action == "to-chroma" ? Imf::WRITE_YC : Imf::WRITE_RGB);
}
