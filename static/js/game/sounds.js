// Quiet sounds, made in the browser from a few short tones.

const VOLUME = 0.06;

/** The pitch in hertz of each note, and how many seconds each lasts. */
const TUNES = {
  dig: { notes: [520], seconds: 0.05 },
  flag: { notes: [780], seconds: 0.06 },
  opening: { notes: [440, 590], seconds: 0.06 },
  won: { notes: [523, 659, 784, 1047], seconds: 0.12 },
  lost: { notes: [196, 131], seconds: 0.2 },
};

/**
 * @param {boolean} enabled
 * @returns {(name: keyof typeof TUNES) => void}
 */
export function makeSounds(enabled) {
  if (!enabled) return () => {};
  const audio = new AudioContext();
  // Browsers keep a page silent until the player has done something on it.
  for (const type of ["pointerup", "keydown"]) {
    document.addEventListener(type, () => audio.resume(), true);
  }
  return (name) => {
    const { notes, seconds } = TUNES[name];
    notes.forEach((frequency, index) => {
      const start = audio.currentTime + index * seconds;
      const tone = new OscillatorNode(audio, { type: "triangle", frequency });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(VOLUME, start);
      volume.gain.exponentialRampToValueAtTime(VOLUME / 100, start + 2 * seconds);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 2 * seconds);
    });
  };
}
