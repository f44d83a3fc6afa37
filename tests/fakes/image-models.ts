import { PhotonImage } from '@cf-wasm/photon/node';
import { sendJson, startLoopback } from './loopback.ts';
import { Refusal, refuseIf } from './models/common.ts';
import { gemini } from './models/gemini.ts';
import { responses } from './models/responses.ts';

const KEY = 'test-key-images';
const RATIOS = ['1:1', '2:3', '3:2', '3:4', '4:3', '4:5', '5:4', '9:16', '16:9', '21:9'];

/** A PNG in base64, red in its left half and blue in its right. */
function halves(width, height) {
  const pixels = new Uint8Array(width * height * 4);
  for (let at = 0; at < width * height; at++)
    pixels.set(at % width < width / 2 ? [255, 0, 0, 255] : [0, 0, 255, 255], at * 4);
  return Buffer.from(new PhotonImage(pixels, width, height).get_bytes()).toString('base64');
}

function google(model, { contents, generationConfig: { responseModalities, imageConfig } }) {
  if (!['gemini-3.1-flash-image', 'gemini-3-pro-image'].includes(model)) throw gemini.unknownModel(model);
  refuseIf(!contents[0].parts[0].text, 'contents.parts must not be empty.');
  refuseIf(!responseModalities.includes('IMAGE'), 'The requested combination of response modalities is not supported.');
  refuseIf(!RATIOS.includes(imageConfig.aspectRatio), 'Aspect ratio is not supported.');
  refuseIf(![undefined, '1K', '2K', '4K'].includes(imageConfig.imageSize), 'Image size is not supported.');
  const [across, down] = imageConfig.aspectRatio.split(':');
  const parts = [
    { text: 'Here it is.' },
    { inlineData: { mimeType: 'image/png', data: halves(across * 16, down * 16) } },
    { thought: true, inlineData: { mimeType: 'image/png', data: 'ZHJhZnQ=' } },
  ];
  return { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
}

function openAi({ model, prompt, size, ...rest }) {
  if (!model.startsWith('gpt-image-')) throw responses.unknownModel(model, 'openai');
  refuseIf(!prompt, "Missing required parameter: 'prompt'.");
  refuseIf('response_format' in rest || 'style' in rest, 'Unknown parameter.', { code: 'unknown_parameter' });
  refuseIf(!['1024x1024', '1536x1024', '1024x1536'].includes(size), 'Invalid size.');
  return { created: 1, data: [{ b64_json: halves(...size.split('x').map((side) => side / 16)) }] };
}

/** Gemini's, Vertex AI's and OpenAI's image generation. `instead` replaces its answers. */
export async function fakeImageModels(loopback = {}) {
  const fake = await startLoopback((request, response) => {
    const { url, headers } = request;
    if (fake.instead) return fake.instead(response);
    const model = /^\/(?:v1beta|v1beta1\/.*publishers\/google)\/models\/(.+):generateContent$/.exec(url.pathname)?.[1];
    const dialect = model ? gemini : responses;
    try {
      if (!model && url.pathname !== '/v1/images/generations') throw new Refusal(404, 'Not found');
      const key = model ? headers['x-goog-api-key'] : headers.authorization?.slice('Bearer '.length);
      if (key !== KEY) throw dialect.badKey(key);
      const body = JSON.parse(request.body);
      return sendJson(response, 200, model ? google(model, body) : openAi(body));
    } catch (error) {
      return sendJson(response, error.status, dialect.envelope(error));
    }
  }, loopback);
  const env = {
    gemini: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: fake.url },
    vertex: { GOOGLE_VERTEX_API_KEY: KEY, GOOGLE_VERTEX_BASE_URL: fake.url, GOOGLE_CLOUD_PROJECT: 'demo' },
    openai: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${fake.url}/v1` },
  };
  return Object.assign(fake, { env });
}
