// A teacher's own exercise. The whole of it is in its address, so there is nothing to host.
import {linkTo, readAddress, writeAddress} from "../../report/html/page/shared/address.js";
import {byId, html, remark, show} from "../../report/html/page/shared/dom.js";
import {counted} from "../../report/html/page/shared/figures.js";
import {Exercise, TASKS} from "./exercise.js";

/** @typedef {import("../../report/html/page/shared/address.js").Address} Address */

/** @param {Address} settings @param {Exercise} exercise */
export const exerciseCard = ({title, text}, exercise) =>
    html(
        "section",
        {class: "exercise"},
        html("h3", {}, title || "An exercise"),
        text && html("p", {}, text),
        exercise.element,
    );

export class ExerciseForm {
    /** @param {import("./engine.js").Engine} engine */
    constructor(engine) {
        this.engine = engine;
        this.form = /** @type {HTMLFormElement} */ (byId("settings"));
        show(
            byId("task"),
            Object.entries(TASKS).map(([value, words]) => html("option", {value}, words)),
        );
        this.form.addEventListener("submit", event => event.preventDefault());
        this.form.addEventListener("input", () =>
            writeAddress({view: "teacher", ...this.preview()}, false),
        );
        // A file's address differs from one machine to the next, so a student may paste one.
        const pasted = /** @type {HTMLInputElement} */ (byId("pasted"));
        pasted.addEventListener("input", () => {
            const address = readAddress(pasted.value);
            if (address.task) location.hash = linkTo({...address, view: "exercise"});
        });
    }

    /** @returns {Address} the settings */
    preview() {
        const isMending = new FormData(this.form).get("task") === "mend";
        this.form.listing.disabled = byId("listing-field").hidden = !isMending;
        const settings = Object.fromEntries(
            [...new FormData(this.form)].map(([name, value]) => [name, String(value)]),
        );
        const exercise = new Exercise(this.engine, settings);
        const link = new URL(linkTo({view: "exercise", ...settings}), location.href).href;
        show(byId("preview"), exerciseCard(settings, exercise));
        show(byId("share"), html("a", {href: link}, link));
        show(
            byId("caution"),
            exercise.goal < exercise.par &&
                remark(
                    "warning",
                    "hard",
                    `The packer takes ${counted(exercise.par, "bundle")}, ` +
                        `so see that it can be solved.`,
                ),
        );
        return settings;
    }

    /** @param {Address} address */
    open(address) {
        for (const control of this.form.querySelectorAll("input, textarea, select")) {
            const field = /** @type {HTMLInputElement} */ (control);
            field.value = address[field.name] || field.value;
        }
        this.preview();
    }
}
