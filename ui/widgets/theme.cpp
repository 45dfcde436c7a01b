#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QSvgRenderer>
#include <map>

// Qt's macro must stand outside every namespace.
static void link_window_resources() { Q_INIT_RESOURCE(window); }

namespace patchscope {
namespace {

using Swatches = std::map<QString, QColor>;

Swatches swatches(Theme theme) {
  const auto pick = [theme](QRgb light, QRgb dark) {
    return QColor(theme == Theme::dark ? dark : light);
  };
  return {
      {"canvas", pick(0xf3f4f6, 0x17191d)},  {"surface", pick(0xffffff, 0x212429)},
      {"hover", pick(0xeceef2, 0x2d3138)},   {"line", pick(0xe1e4e9, 0x30343b)},
      {"border", pick(0xcdd2da, 0x464b55)},  {"text", pick(0x1c2026, 0xe4e7eb)},
      {"muted", pick(0x5f6773, 0x9ba3ae)},   {"faint", pick(0xa2a9b4, 0x676e79)},
      {"accent", pick(0x2563d0, 0x3572dd)},  {"strong", pick(0x1c52b2, 0x4a84ea)},
      {"link", pick(0x1f5bc4, 0x8ab4fa)},    {"tint", pick(0xe2ecfc, 0x26374f)},
      {"caution", pick(0xfff5dd, 0x3a3020)}, {"amber", pick(0xebc56c, 0x80662a)},
  };
}

QPalette palette_of(const Swatches& colours) {
  QPalette palette(colours.at("surface"), colours.at("canvas"));
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.at("text"));
    palette.setColor(QPalette::Disabled, role, colours.at("faint"));
  }
  palette.setColor(QPalette::Base, colours.at("surface"));
  palette.setColor(QPalette::ToolTipBase, colours.at("surface"));
  palette.setColor(QPalette::AlternateBase, colours.at("canvas"));
  palette.setColor(QPalette::Mid, colours.at("border"));
  palette.setColor(QPalette::PlaceholderText, colours.at("muted"));
  palette.setColor(QPalette::Highlight, colours.at("accent"));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, colours.at("link"));
  return palette;
}

QByteArray bundled_file(const QString& name) {
  link_window_resources();
  QFile file(":/" + name);
  file.open(QIODevice::ReadOnly);
  return file.readAll();
}

class WindowStyle : public QProxyStyle {
 public:
  WindowStyle() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
  }
};

class ThemedIconEngine : public QIconEngine {
 public:
  ThemedIconEngine(QByteArray svg, QPalette::ColorRole role) : svg_(std::move(svg)), role_(role) {}

  QIconEngine* clone() const override { return new ThemedIconEngine(svg_, role_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    const QPalette palette = QApplication::palette();
    const QColor colour = mode == QIcon::Disabled
                              ? palette.color(QPalette::Disabled, QPalette::WindowText)
                              : palette.color(role_);
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1()))
        .render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint(&painter, pixmap.rect(), mode, state);
    return pixmap;
  }

 private:
  QByteArray svg_;
  QPalette::ColorRole role_;
};

}  // namespace

void apply_theme(Theme theme) {
  const Swatches colours = swatches(theme);
  QString sheet = bundled_file("theme/style.qss");
  for (const auto& [name, colour] : colours) sheet.replace("@" + name, colour.name());

  // Widgets under a style sheet otherwise keep the palette that they were first polished with.
  QApplication::setAttribute(Qt::AA_UseStyleSheetPropagationInWidgetStyles);
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(new WindowStyle);
    QFont font(QStringList{"Inter", "DejaVu Sans"});
    font.setPixelSize(12);
    QApplication::setFont(font);
    QApplication::setWindowIcon(QIcon(":/icons/patchscope.svg"));
  }
  // Replacing one sheet by another restyles each widget once for every ancestor that it has.
  qApp->setStyleSheet({});
  QApplication::setPalette(palette_of(colours));
  qApp->setStyleSheet(sheet);
}

Theme preferred_theme() {
  const bool dark_desktop = QApplication::palette().window().color().lightness() < 128;
  return QSettings().value("dark", dark_desktop).toBool() ? Theme::dark : Theme::light;
}

void set_preferred_theme(Theme theme) {
  QSettings().setValue("dark", theme == Theme::dark);
  apply_theme(theme);
}

QIcon themed_icon(const QString& name, QPalette::ColorRole role) {
  return QIcon(new ThemedIconEngine(bundled_file("icons/" + name + ".svg"), role));
}

}  // namespace patchscope
