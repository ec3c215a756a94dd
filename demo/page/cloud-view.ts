import type { Cloud } from '../worker/cloud.ts';
import type { Frame } from '../worker/shape.ts';
import { shareScale } from './share-colours.ts';

interface Spot {
  readonly x: number;
  readonly y: number;
  /** From 0 at the back to 1 at the front. */
  readonly nearness: number;
}

const KEY_TURNS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};
const DEGREES_A_PIXEL = 0.6;
/** The cloud's radius, as a share of the canvas, which leaves room for the balls. */
const FILL = 0.37;
/** Edges are stroked in this many shades of depth, since one stroke for each is slow. */
const DEPTHS = 8;
const MOST_LABELS = 60;

/** The customary colours. Carbon and the rest are grey. */
const ELEMENT_COLOURS: Record<string, string> = {
  H: '#fff',
  N: '#3b62e0',
  O: '#e0352b',
  F: '#7fd34e',
  P: '#f08a24',
  S: '#e8d22e',
  Cl: '#35b544',
};

const dark = matchMedia('(prefers-color-scheme: dark)');

function ink(nearness: number): string {
  return `hsl(214 28% ${dark.matches ? 30 + 60 * nearness : 78 - 62 * nearness}%)`;
}

/** A point cloud with a ball about each point, and an edge wherever two balls meet. */
export class CloudView {
  readonly #canvas: HTMLCanvasElement;
  readonly #context: CanvasRenderingContext2D;
  #turn = new DOMMatrix().rotate(20, 30, 0);
  #shown: { readonly cloud: Cloud; readonly frame: Frame } | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    this.#context = canvas.getContext('2d') as CanvasRenderingContext2D;
    canvas.addEventListener('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
    canvas.addEventListener('pointermove', ({ pointerId, movementX, movementY }) => {
      if (canvas.hasPointerCapture(pointerId)) this.#rotate(movementX * DEGREES_A_PIXEL, movementY * DEGREES_A_PIXEL);
    });
    canvas.addEventListener('keydown', (event) => {
      if (!(event.key in KEY_TURNS)) return;
      event.preventDefault();
      this.#rotate(...KEY_TURNS[event.key]);
    });
    dark.addEventListener('change', () => this.#draw());
  }

  show(cloud: Cloud | undefined, frame: Frame): void {
    this.#shown = cloud && { cloud, frame };
    this.#canvas.hidden = !cloud;
    this.#draw();
  }

  #rotate(right: number, down: number): void {
    this.#turn = new DOMMatrix().rotate(down, right, 0).multiply(this.#turn);
    this.#draw();
  }

  #draw(): void {
    if (!this.#shown) return;
    const { cloud, frame } = this.#shown;
    const { width } = this.#canvas;
    // A cell's corners need no room for balls.
    const scale = width * (cloud.cell.length > 0 ? 0.48 : FILL);
    const place = ([x, y, z]: readonly number[]): Spot => {
      const turned = cloud.flat ? { x, y, z: 1 } : this.#turn.transformPoint({ x, y, z });
      return { x: width / 2 + scale * turned.x, y: width / 2 - scale * turned.y, nearness: (turned.z + 1) / 2 };
    };
    const spots = cloud.points.map(place);
    const fineness = Math.min(1, Math.sqrt(60 / spots.length));
    this.#context.clearRect(0, 0, width, width);
    this.#balls(spots.slice(0, frame.size ?? 0), frame.radius * scale);
    this.#triangles(spots, frame.triangles ?? []);
    this.#edges(spots, frame.edges ?? [], Math.min(4 * fineness, 12_000 / (frame.edges?.length ?? 1)));
    this.#cell(cloud.cell.map((edge) => edge.map(place)));
    const colours = cloud.shares && shareScale(cloud.shares).colours;
    // Shares take the place of the elements' colours.
    const symbols = colours && spots.length <= MOST_LABELS && new Set(cloud.elements).size > 1 && cloud.elements;
    const size = ({ nearness }: Spot): number =>
      (cloud.elements || colours ? 10 + 8 * nearness : 5 + 4 * nearness) * fineness;
    for (const i of [...spots.keys()].sort((a, b) => spots[a].nearness - spots[b].nearness)) {
      const colour = colours?.[i] ?? ELEMENT_COLOURS[cloud.elements?.[i] ?? ''] ?? ink(spots[i].nearness);
      this.#disc(spots[i], size(spots[i]), ink(spots[i].nearness), 2 * fineness, colour);
      if (symbols) this.#label(spots[i], symbols[i], size(spots[i]));
    }
    for (const i of frame.born) this.#disc(spots[i], size(spots[i]) + 7, '#009e73', 6);
    for (const i of frame.dying) this.#disc(spots[i], size(spots[i]) + 15, '#b455c8', 6);
  }

  #label({ x, y }: Spot, text: string, radius: number): void {
    Object.assign(this.#context, { fillStyle: ink(1), font: '26px system-ui' }).fillText(text, x + radius, y - radius);
  }

  #cell(edges: readonly (readonly Spot[])[]): void {
    const path = new Path2D(edges.map(([from, to]) => `M${from.x},${from.y}L${to.x},${to.y}`).join(''));
    this.#context.lineWidth = 2.5;
    this.#context.strokeStyle = dark.matches ? '#56b4e9' : '#0072b2';
    this.#context.stroke(path);
  }

  /** As one shape, so that what they cover is plain however many overlap. */
  #balls(spots: readonly Spot[], radius: number): void {
    const balls = new Path2D();
    for (const { x, y } of spots) {
      balls.moveTo(x + radius, y);
      balls.arc(x, y, radius, 0, 2 * Math.PI);
    }
    this.#context.fillStyle = 'rgb(230 159 0 / 0.3)';
    this.#context.fill(balls);
  }

  #triangles(spots: readonly Spot[], corners: ArrayLike<number>): void {
    const context = this.#context;
    context.fillStyle = dark.matches ? '#27506b' : '#b5d8ee';
    for (let k = 0; k < corners.length; k += 3) {
      context.beginPath();
      for (let corner = k; corner < k + 3; corner++) context.lineTo(spots[corners[corner]].x, spots[corners[corner]].y);
      context.fill();
    }
  }

  #edges(spots: readonly Spot[], ends: ArrayLike<number>, lineWidth: number): void {
    const paths = Array.from({ length: DEPTHS + 1 }, () => new Path2D());
    for (let k = 0; k < ends.length; k += 2) {
      const [from, to] = [spots[ends[k]], spots[ends[k + 1]]];
      const path = paths[Math.round((DEPTHS * (from.nearness + to.nearness)) / 2)];
      path.moveTo(from.x, from.y);
      path.lineTo(to.x, to.y);
    }
    this.#context.lineWidth = lineWidth;
    for (const [depth, path] of paths.entries()) {
      this.#context.strokeStyle = ink(depth / DEPTHS);
      this.#context.stroke(path);
    }
  }

  #disc({ x, y }: Spot, radius: number, rim: string, lineWidth: number, fill = 'transparent'): void {
    const context = Object.assign(this.#context, { fillStyle: fill, strokeStyle: rim, lineWidth });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}
