#pragma once

class QWidget;

namespace patchscope {

struct Scene;

/// Asks how many samples of the scene's model to write and in what form, and then where.
void open_samples_dialog(QWidget& parent, const Scene& scene);

}  // namespace patchscope
