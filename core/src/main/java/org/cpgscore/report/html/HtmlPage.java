package org.cpgscore.report.html;

import static j2html.TagCreator.a;
import static j2html.TagCreator.aside;
import static j2html.TagCreator.b;
import static j2html.TagCreator.body;
import static j2html.TagCreator.div;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.footer;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.span;
import static j2html.TagCreator.style;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static j2html.TagCreator.ul;

import j2html.TagCreator;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.cpgscore.io.output.OutputTarget;
import org.cpgscore.report.plot.Figure;
import org.cpgscore.runtime.Version;

/**
 * Builds a report as one HTML file with no scripts or external resources. Every string argument is
 * plain text and is escaped. Figures and tables are numbered in the order in which they are added.
 */
public final class HtmlPage {
  public static final String FILE_NAME = "report.html";

  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

  private final String heading;
  private final String summary;
  private final List<String> warnings = new ArrayList<>();
  private final List<DomContent> sectionLinks = new ArrayList<>();
  private final List<DomContent> bodyElements = new ArrayList<>();
  private final List<Figure> figures = new ArrayList<>();
  private int tableCount;

  /**
   * Creates an empty page.
   *
   * @param summary the main result, displayed below {@code heading}
   */
  public HtmlPage(String heading, String summary) {
    this.heading = heading;
    this.summary = summary;
  }

  /** Adds {@code text} to the list of warnings below the summary. */
  public HtmlPage addWarning(String text) {
    warnings.add(text);
    return this;
  }

  /** Starts a section and links to it from the table of contents. */
  public HtmlPage addSection(String name) {
    String id = "section-" + (sectionLinks.size() + 1);
    sectionLinks.add(a(name).withHref("#" + id));
    bodyElements.add(h2(name).withId(id));
    return this;
  }

  public HtmlPage addParagraph(String paragraph) {
    bodyElements.add(p(paragraph));
    return this;
  }

  /** Adds a bulleted list, unless {@code items} is empty. */
  public HtmlPage addList(List<String> items) {
    if (!items.isEmpty()) {
      bodyElements.add(ul(each(items, item -> li(item))));
    }
    return this;
  }

  /** Adds a list of {@code references}, numbered from 1. */
  public void addReferences(List<String> references) {
    bodyElements.add(
        TagCreator.ol(each(references, reference -> li(reference))).withClass("references"));
  }

  /** Adds {@code table}, unless it has no rows. */
  public HtmlPage addTable(String caption, HtmlTable table) {
    if (!table.isEmpty()) {
      tableCount++;
      bodyElements.add(
          TagCreator.figure(
                  figcaption(b("Table " + tableCount + ". "), text(caption)),
                  div(table.toTag()).withClass("scroll"))
              .withClass("table"));
    }
    return this;
  }

  public HtmlPage addFigure(String caption, Figure figure) {
    figures.add(figure);
    bodyElements.add(
        TagCreator.figure(
                div(rawHtml(figure.svg()))
                    .withClass("scroll")
                    .attr("role", "img")
                    .attr("aria-label", caption),
                figcaption(
                    b("Figure " + figures.size() + ". "),
                    text(caption + " "),
                    span("figures/" + figure.name() + ".svg").withClass("file")))
            .withId("figure-" + figure.name()));
    return this;
  }

  /**
   * Writes {@link #FILE_NAME} to {@code directory}, and each figure to its {@code figures}
   * subdirectory.
   */
  public void writeTo(Path directory) {
    figures.forEach(figure ->
        figure.writeSvg(
            OutputTarget.createSubdirectory(directory, "figures").resolve(figure.name() + ".svg")));
    try {
      String css =
          IOUtils.resourceToString(
              "org/cpgscore/report/page.css",
              StandardCharsets.UTF_8,
              HtmlPage.class.getClassLoader());
      Files.writeString(directory.resolve(FILE_NAME), renderDocument(css));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String renderDocument(String css) {
    return document(
        html(
                head(
                    meta().withCharset("utf-8"),
                    meta()
                        .attr("http-equiv", "Content-Security-Policy")
                        .withContent(CONTENT_SECURITY_POLICY),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    link().withRel("icon").withHref("data:,"),
                    title(heading),
                    style(rawHtml(css))),
                body(
                    main(h1(heading), p(summary).withClass("lead"))
                        .condWith(
                            !warnings.isEmpty(),
                            aside(b("Warnings"), ul(each(warnings, warning -> li(warning)))))
                        .condWith(sectionLinks.size() > 1, nav().with(sectionLinks))
                        .with(bodyElements)
                        .with(footer("Generated by cpgscore " + Version.getCurrent() + "."))))
            .withLang("en"));
  }
}
