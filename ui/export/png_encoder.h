#pragma once

#include <QImage>

#include "core/base/progress.h"

namespace patchscope {

/// An RGB32 image as a PNG with its resolution. Unlike QImage::save(), it reports its progress and
/// can be stopped, which matters at poster sizes.
QByteArray encode_png(const QImage& image, const Progress& progress = {});

}  // namespace patchscope
