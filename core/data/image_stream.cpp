#include "core/data/image_stream.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <utility>

#include "core/base/error.h"

namespace patchscope {
namespace {

void fingerprint_file(const InputFile& file, FileReport& report, const Progress& progress) {
  constexpr std::size_t kPiece = 1 << 24;
  const Bytes bytes = file.bytes();
  uLong hash = 0;
  for (std::size_t at = 0; at < bytes.size; at += kPiece) {
    hash = crc32_z(hash, bytes.data() + at, std::min(kPiece, bytes.size - at));
    progress.report(1.0 * at / bytes.size);
  }
  report.bytes = bytes.size;
  report.hash = fmt::format("crc32:{:08x}", hash);
}

FileReport stream_file(const Source& source, int place, ReadOptions options,
                       const std::function<void(StreamedImage)>& visit, const Progress& progress) {
  FileReport report{.path = source.file.path(),
                    .file = source.file,
                    .part = source.part,
                    .problem = source.problem};
  if (!report.used()) return report;
  // Formats that must be unpacked first say so, and take that part of the file's progress.
  constexpr double kOpening = 0.4;
  constexpr double kHashing = 0.1;
  const auto done = std::make_shared<double>(0);
  options.part = source.part;
  options.progress = {
      progress.stop, [done, progress](double share) { progress.report(*done = kOpening * share); }};
  ImageFile file;
  Image image;
  try {
    file = open_image_file(source.file, options);
    image = file.image(0);
    fingerprint_file(source.file, report, progress.part(*done, *done + kHashing));
  } catch (const InputError& error) {
    report.problem = error.what();
    return report;
  }
  report.format = file.format;
  report.remark = file.remark;
  report.images = file.count;
  report.shape = image.shape();
  report.full_scale = image.full_scale;
  const Progress visiting = progress.part(*done + kHashing, 1);
  for (int index = 0; index < file.count; ++index) {
    StreamedImage item{index == 0 ? std::exchange(image, {}) : file.image(index),
                       file.labels.empty() ? source.label() : file.labels[index],
                       report.path,
                       index,
                       place,
                       &file};
    report.pixels.add(item.image);
    visit(std::move(item));
    progress.check();
    if (index % (file.count / 100 + 1) == 0) visiting.report((index + 1.0) / file.count);
  }
  return report;
}

}  // namespace

std::vector<FileReport> stream_images(const Sources& sources, const ReadOptions& options,
                                      const std::function<void(StreamedImage)>& visit,
                                      const Progress& progress) {
  const auto work = [](const Source& source) {
    return 1.0 + (source.problem.empty() ? source.file.size() : 0);
  };
  double total = 0;
  for (const Source& source : sources) total += work(source);
  std::vector<FileReport> reports;
  double done = 0;
  for (const Source& source : sources) {
    progress.report(done / total);
    const double from = std::exchange(done, done + work(source));
    reports.push_back(stream_file(source, reports.size(), options, visit,
                                  progress.part(from / total, done / total)));
  }
  if (std::ranges::none_of(reports, &FileReport::used)) {
    const FileReport& first = reports.at(0);
    const std::string lead =
        reports.size() > 1 ? fmt::format("None of the {} files is a usable image. ", reports.size())
                           : "";
    throw InputError(fmt::format("{}{}: {}", lead, first.path.string(), first.problem));
  }
  return reports;
}

}  // namespace patchscope
