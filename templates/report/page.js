// Filters the findings. The page is complete without it.
const form = document.getElementById("filters");
if (form) {
  const files = [...document.querySelectorAll("#findings article")].map((article) => ({
    article,
    rows: [...article.querySelectorAll(".finding")].map((row) => ({
      row,
      text: `${article.firstElementChild.textContent} ${row.textContent}`.toLowerCase(),
    })),
  }));
  const { text, level, code } = form.elements;
  const output = form.querySelector("output");
  let target = null;

  const show = () => {
    const wanted = text.value.toLowerCase();
    let shown = 0;
    let all = 0;
    for (const { article, rows } of files) {
      const before = shown;
      for (const { row, text: its } of rows) {
        const matches =
          its.includes(wanted) &&
          ["", row.dataset.level].includes(level.value) &&
          ["", row.dataset.code].includes(code.value) &&
          (!target || target.findings.has(row.dataset.index));
        row.hidden = !matches;
        shown += matches;
      }
      all += rows.length;
      article.hidden = shown === before;
    }
    output.textContent = `${shown} of ${all}${target ? `, in ${target.name}` : ""}`;
  };

  const choose = (wishes, name) => {
    text.value = wishes.text ?? "";
    level.value = wishes.level ?? "";
    code.value = wishes.code ?? "";
    target = wishes.findings ? { name, findings: new Set(wishes.findings.split(" ")) } : null;
    show();
  };

  form.addEventListener("input", show);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => choose({}));
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href="#findings"]');
    if (link) choose(link.dataset, link.textContent);
  });
  form.hidden = false;
  show();
}
