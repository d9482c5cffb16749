package io.sluice.benchmarks.report;

import java.util.List;
import java.util.Locale;

/** A bar chart of ratios, as SVG. */
final class Chart {
  private static final int WIDTH = 860;
  private static final int LABELS = 390;
  private static final int LINE = 18;
  private static final int PIXELS_PER_UNIT = 40;

  /** A longer bar would dwarf the rest, so it is cut here. Its label has the figure. */
  private static final int LONGEST = 10;

  record Bar(String group, String label, double ratio) {}

  private Chart() {}

  static String draw(List<Bar> bars) {
    StringBuilder body = new StringBuilder();
    String group = "";
    int y = 30;
    for (Bar bar : bars) {
      if (!bar.group().equals(group)) {
        group = bar.group();
        y += LINE + 6;
        body.append(text(LABELS - 8, y, "text-anchor=\"end\" font-weight=\"bold\"", group));
      }
      y += LINE;
      int length = (int) Math.round(Math.min(bar.ratio(), LONGEST) * PIXELS_PER_UNIT);
      body.append(text(LABELS - 8, y, "text-anchor=\"end\"", bar.label()))
          .append(rectangle(LABELS, y - 11, length, 13, bar.ratio() < 1 ? "#c8553d" : "#4a8fc7"))
          .append(
              text(
                  LABELS + Math.max(length, PIXELS_PER_UNIT) + 6,
                  y,
                  "",
                  String.format(Locale.ROOT, "%.1fx", bar.ratio())));
    }
    int height = y + LINE;
    return format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n",
            WIDTH, height)
        + rectangle(0, 0, WIDTH, height, "#ffffff")
        + text(
            16,
            24,
            "font-size=\"15\" font-weight=\"bold\"",
            "Sluice's speed, as a multiple of stock Flink's")
        + body
        + rectangle(LABELS + PIXELS_PER_UNIT, 56, 1, y - 50, "#222222")
        + text(LABELS + PIXELS_PER_UNIT, 50, "text-anchor=\"middle\"", "stock")
        + "</svg>\n";
  }

  private static String text(int x, int y, String attributes, String text) {
    return format(
        "<text x=\"%d\" y=\"%d\" %s>%s</text>\n",
        x, y, attributes, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  private static String rectangle(int x, int y, int width, int height, String colour) {
    return format(
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
        x, y, width, height, colour);
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
