// A browser would break a line at the minus of an exponent, or within an option.
function write(element, text) {
  const words = text.split(/( )/).map((word) => {
    return word === " " ? word : Object.assign(document.createElement("span"), { textContent: word });
  });
  element.replaceChildren(...words);
}

for (const code of document.querySelectorAll(":not(.long) > code")) {
  write(code, code.textContent);
}

for (const chooser of document.querySelectorAll(".chooser")) {
  const choices = JSON.parse(chooser.dataset.choices);
  const marker = chooser.closest("section").querySelector(".marker");
  chooser.querySelector("input").addEventListener("input", ({ target }) => {
    const choice = choices[target.value];
    marker.style.cssText = choice.place;
    for (const field of chooser.querySelectorAll("[data-field]")) {
      write(field, choice[field.dataset.field]);
    }
  });
}

for (const button of document.querySelectorAll(".copyable button")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const genes = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(genes.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(genes);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = label), 1500);
  });
}
