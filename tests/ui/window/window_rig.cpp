#include "tests/ui/window/window_rig.h"

#include <QtTest>
#include <QtWidgets>

#include "core/base/atomic_file.h"
#include "core/numeric/parallel.h"
#include "ui/widgets/theme.h"

namespace patchscope::test {
namespace {

constexpr int kPatienceMs = 60'000;

/// Overlapping discs, which have the edges and the flat regions of photographs.
QImage discs(int seed) {
  QRandomGenerator random(seed);
  QImage image(96, 96, QImage::Format_RGB32);
  image.fill(Qt::gray);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  for (int i = 0; i < 400; ++i) {
    const int radius = random.bounded(2, 9);
    painter.setBrush(QColor::fromHsv(0, 0, random.bounded(256)));
    painter.drawEllipse(QPoint(random.bounded(96), random.bounded(96)), radius, radius);
  }
  return image;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, kPatienceMs);
}

WindowRig::WindowRig() {
  set_thread_count(1);
  qputenv("HOME", home_.path().toLocal8Bit());
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, home_.path());
  std::filesystem::create_directory(path("images"));
  for (int i = 0; i < 3; ++i) discs(i).save(home_.filePath(QString("images/%1.png").arg(i)));
  QObject::connect(&answering_, &QTimer::timeout, [this] {
    QWidget* dialog = QApplication::activeModalWidget();
    if (!dialog || dialog->property("answered").toBool()) return;
    dialog->setProperty("answered", true);
    if (answers_.empty()) qFatal("Unexpected dialog: %s", qPrintable(dialog->windowTitle()));
    const auto reply = answers_.front();
    answers_.erase(answers_.begin());
    // From an event of its own, so that this timer can answer a dialog that the reply opens.
    QTimer::singleShot(0, dialog, [reply, dialog] { reply(dialog); });
  });
  answering_.start(30);
  apply_theme(Theme::light);
  relaunch();
}

WindowRig::~WindowRig() { quit(); }

void WindowRig::quit() {
  window_.reset();
  workspace_.reset();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  wait_for_jobs();
}

void WindowRig::relaunch() {
  quit();
  workspace_ = std::make_unique<Workspace>();
  window_ = std::make_unique<MainWindow>(*workspace_);
  window_->opener().offer_recovery();
  window_->resize(1280, 720);
  window_->show();
}

std::filesystem::path WindowRig::path(const std::string& name) const {
  return std::filesystem::path(home_.path().toStdString()) / name;
}

void WindowRig::drop(const PathList& paths) {
  QList<QUrl> urls;
  for (const auto& dropped : paths) urls << QUrl::fromLocalFile(dropped.c_str());
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window_.get(), &enter);
  QDropEvent event({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window_.get(), &event);
}

bool WindowRig::train_tiny_model(const std::string& kind) {
  write_file(path("tiny.toml"),
             "data = {patch_size = 4, components = 6, patches = 600, held_out = 40}\n"
             "model.kind = \"" +
                 kind + "\"\n");
  const Document* before = workspace_->current();
  drop({path("images"), path("tiny.toml")});
  const bool trained = eventually([&] {
    return workspace_->current() != before && document().has_model() &&
           (document().run().latest->iteration >= 5 || !document().training());
  });
  if (!trained) return false;
  document().pause();
  // Commands take effect in order, so once this one is answered the last step has arrived too.
  Document& paused = document();
  QSignalSpy forked(&paused, &Document::forked);
  paused.fork();
  if (!forked.wait(kPatienceMs)) return false;
  workspace_->close(workspace_->current());
  workspace_->set_current(&paused);
  QTest::qWait(20);
  return true;
}

bool WindowRig::save_as(const std::string& name) {
  answer_with_file(path(name));
  action("save_as").trigger();
  return eventually([this] { return !document().saving(); }) && !document().modified();
}

QAction& WindowRig::action(const char* name) {
  auto* found = window_->findChild<QAction*>(name);
  if (!found) qFatal("There is no action %s.", name);
  return *found;
}

QString WindowRig::notices() const {
  QStringList texts;
  for (QFrame* frame : window_->findChildren<QFrame*>()) {
    const auto* notice = dynamic_cast<Notice*>(frame);
    if (notice && notice->isVisible()) texts << notice->text();
  }
  return texts.join('\n');
}

bool WindowRig::press(const QString& text) {
  QCoreApplication::processEvents();
  for (QPushButton* button : window_->findChildren<QPushButton*>()) {
    if (button->isVisible() && button->text() == text) {
      button->click();
      return true;
    }
  }
  return false;
}

void WindowRig::type(const QString& key, const QString& text) {
  auto& field = widget<QLineEdit>(key);
  field.selectAll();
  QTest::keyClicks(&field, text);
  QTest::keyClick(&field, Qt::Key_Return);
}

void WindowRig::choose(const QString& key, const QString& choice) {
  auto& box = widget<QComboBox>(key);
  box.setCurrentIndex(std::max(box.findText(choice), box.findData(choice)));
  emit box.activated(box.currentIndex());
}

void WindowRig::answer(QMessageBox::StandardButton button) {
  answers_.emplace_back(
      [button](QWidget* dialog) { qobject_cast<QMessageBox*>(dialog)->button(button)->click(); });
}

void WindowRig::answer_with_file(const std::filesystem::path& file) {
  answers_.emplace_back([file](QWidget* dialog) {
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(file.c_str());
    static_cast<QDialog*>(dialog)->accept();
  });
}

}  // namespace patchscope::test
