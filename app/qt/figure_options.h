#pragma once

#include <QApplication>

#include "app/options.h"
#include "ui/export/render.h"
#include "ui/figures/scene.h"

namespace patchscope {

/// Qt with no display, for as long as it lives.
std::unique_ptr<QApplication> offscreen_application();

/// What `figure` and `animate` share: the run, the views, their options and the format.
struct FigureOptions {
  std::filesystem::path run;
  std::vector<std::string> views;
  int columns = 0;
  PrintFormat format;

  void declare(Options& options);
  /// Reads the runs.
  Scene scene() const;

 private:
  ViewOptions chosen_;
  std::string role_;
  std::string contrast_;
  std::string latents_;
  std::vector<std::filesystem::path> others_;
};

}  // namespace patchscope
