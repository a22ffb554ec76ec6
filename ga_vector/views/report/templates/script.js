for (const chooser of document.querySelectorAll(".chooser")) {
  const choices = JSON.parse(chooser.dataset.choices);
  const marker = chooser.closest("section").querySelector(".marker");
  chooser.querySelector("input").addEventListener("input", ({ target }) => {
    const choice = choices[target.value];
    marker.style.cssText = choice.place;
    for (const field of chooser.querySelectorAll("[data-field]")) {
      field.textContent = choice[field.dataset.field];
    }
  });
}

for (const button of document.querySelectorAll(".candidate button")) {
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
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}
